"""Features that are judged in tenths on a list of concepts, a line for each feature.

    concepts: coyote pup cat rabbit swan dove
    spreads_rabies 0 1 coyote..cat + 2 bat raccoon 0 pigeon

The first number is for the listed concepts that the line does not name. Each later one is for the
names after it, and `a..b` is a run of the list. Names after `+` are further concepts.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.files.lfs import check_fetched

HEADING = "concepts:"
QUANTIFIER_OF = np.array([0, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4])  # each number of tenths


class Judged(NamedTuple):
    feature: str
    listed: np.ndarray  # tenths, on the file's concepts
    further: dict[str, int]


def read_tenths(path: Path) -> tuple[list[str], list[Judged]]:
    check_fetched(path)
    (_, heading), *lines = _lines(path)
    concepts = heading.removeprefix(HEADING).split()
    places, found = {name: place for place, name in enumerate(concepts)}, []
    for number, line in lines:
        try:
            found.append(read_line(line, places))
        except ValueError as error:
            raise QuantmapError(f"{path}, line {number}: {error}") from None
    return concepts, found


def read_line(line: str, places: Mapping[str, int]) -> Judged:
    if len(line.split()) < 2:
        raise ValueError("a feature needs a default number after it")
    feature, default, *words = line.split()
    listed, further = np.full(len(places), _tenths(default), np.int8), {}
    number, is_further = None, False
    for word in words:
        if word == "+":
            number, is_further = None, True
        elif word.isdigit():
            number = _tenths(word)
        elif number is None:
            raise ValueError(f"{word} has no number before it")
        elif word in places:
            listed[places[word]] = number
        elif is_further:
            further[word] = number
        else:
            listed[_run(word, places)] = number
    return Judged(feature, listed, further)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(path.read_text("utf-8").splitlines(), 1)
    return ((number, line) for number, line in lines if line.strip() and line[0] != "#")


def _tenths(word: str) -> int:
    if not (word.isdigit() and int(word) <= 10):
        raise ValueError(f"{word} is not a number from 0 to 10")
    return int(word)


def _run(word: str, places: Mapping[str, int]) -> slice:
    first, _, last = word.partition("..")
    for end in (first, last):
        if end not in places:
            raise ValueError(f"{end} is not in the list of concepts; other nouns go after +")
    if places[first] > places[last]:
        raise ValueError(f"{word} runs backwards")
    return slice(places[first], places[last] + 1)
