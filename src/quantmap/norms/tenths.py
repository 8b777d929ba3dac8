"""Features that are judged in tenths on a list of concepts, a line for each feature.

    concepts: coyote pup cat rabbit swan dove
    spreads_rabies 1x3 0x3 + 2 bat raccoon 0 pigeon

The numbers follow the list, and `1x3` is three concepts at 1. After `+`, each number is for the
further concepts that are named after it.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quantmap.core.errors import QuantmapError
from quantmap.files.lfs import check_fetched

HEADING = "concepts:"
QUANTIFIER_OF = np.array([0, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4])  # each number of tenths
_TENTHS = {str(number): number for number in range(11)}


class Judged(NamedTuple):
    feature: str
    listed: np.ndarray  # tenths, on the file's concepts
    further: dict[str, int]


def read_tenths(path: Path) -> tuple[list[str], list[Judged]]:
    check_fetched(path)
    (_, heading), *lines = [*_lines(path)] or [(1, "")]
    if not heading.startswith(HEADING):
        raise QuantmapError(f"{path} must start with a line of its {HEADING.rstrip(':')}")
    concepts, found = heading.removeprefix(HEADING).split(), []
    for number, line in lines:
        try:
            found.append(_read_line(line, len(concepts)))
        except ValueError as error:
            raise QuantmapError(f"{path}, line {number}: {error}") from None
    return concepts, found


def write_tenths(path: Path, concepts: list[str], lines: Iterable[Judged]) -> None:
    found = ["# Model-labelled", " ".join([HEADING, *concepts])]
    for feature, listed, further in lines:
        runs = ((number, len(list(run))) for number, run in groupby(listed.tolist()))
        words = [
            feature,
            *(f"{n}x{size}".removesuffix("x1") for n, size in runs),
            "+" * bool(further),
        ]
        for number, names in groupby(further, further.get):
            words += [str(number), *names]
        found.append(" ".join(filter(None, words)))
    path.write_text("\n".join([*found, ""]), "utf-8")


def by_name(words: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Each name, with the number of tenths that last came before it."""
    number = None
    for word in words:
        if word.isdigit():
            number = as_tenths(word)
        elif number is None:
            raise ValueError(f"{word} has no number before it")
        else:
            yield word, number


def as_tenths(word: str) -> int:
    if word not in _TENTHS:
        raise ValueError(f"{word} is not a number from 0 to 10")
    return _TENTHS[word]


def _read_line(line: str, concepts: int) -> Judged:
    start, _, further = " ".join(line.split()).partition(" + ")
    feature, *runs = start.split()
    listed = list[int]()
    for number, _, size in (run.partition("x") for run in runs):
        listed += [as_tenths(number)] * min(int(size or 1), concepts + 1)
    if len(listed) != concepts:
        raise ValueError(f"{feature} needs a number for each of the {concepts} concepts")
    return Judged(feature, np.array(listed, np.int8), dict(by_name(further.split())))


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(path.read_text("utf-8").splitlines(), 1)
    return ((number, line) for number, line in lines if line.strip() and line[0] != "#")
