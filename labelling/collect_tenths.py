"""Check one batch of features in tenths, in the guideline's notation, and store it.

python labelling/collect_tenths.py FOLDER OUT.txt

FOLDER holds the batch as features*.txt. It was judged on the anchors, unless FOLDER has its own
concepts.txt; or asked.txt, in which each feature has its own concepts, for a second round.
"""

import re
import sys
from pathlib import Path

import numpy as np

from quantmap.norms.tenths import Judged, as_tenths, by_name, write_tenths

ANCHORS = Path(__file__).with_name("anchors.tsv")


def on_anchors(line: str, places: dict[str, int]) -> Judged:
    start, _, rest = line.partition(" +")
    if len(start.split()) < 2:
        raise ValueError("a feature needs a default number after it")
    feature, default, *words = start.split()
    listed, further = np.full(len(places), as_tenths(default)), dict(by_name(rest.split()))
    for word, number in [
        *by_name(words),
        *((n, further.pop(n)) for n in [*further] if n in places),
    ]:
        ends = word.split("..")
        for end in (end for end in ends if end not in places):
            raise ValueError(f"{end} is not in the list of concepts; other nouns go after +")
        if places[ends[0]] > places[ends[-1]]:
            raise ValueError(f"{word} runs backwards")
        listed[places[ends[0]] : places[ends[-1]] + 1] = number
    return Judged(feature, listed, further)


def second_round(line: str, asked: dict[str, list[str]]) -> Judged:
    """With the concepts that were left unnamed written out, at 0."""
    feature, *words = line.split()
    if feature not in asked:
        raise ValueError(f"{feature} was not asked")
    tenths = dict.fromkeys(asked[feature], 0) | dict(by_name(words))
    for name in tenths.keys() - asked[feature]:
        raise ValueError(f"{name} was not asked of {feature}")
    return Judged(feature, np.zeros(0), dict(sorted(tenths.items(), key=lambda each: -each[1])))


def main(folder: Path, out: Path) -> None:
    concepts, asked = [line.split("\t")[0] for line in ANCHORS.read_text().splitlines()[1:]], {}
    if (own := folder / "concepts.txt").exists():
        concepts = [line.partition(":")[0] for line in own.read_text().splitlines()]
    if (own := folder / "asked.txt").exists():
        concepts = []
        asked = {first: rest for first, *rest in map(str.split, own.read_text().splitlines())}
    places, lines, problems, repeats = {c: n for n, c in enumerate(concepts)}, {}, [], 0
    for path in sorted(folder.glob("features*.txt")):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            try:
                if line.strip():
                    found = second_round(line, asked) if asked else on_anchors(line, places)
                    if not re.fullmatch(r"[\w'()/.-]+", found.feature):
                        raise ValueError(f"{found.feature} is not words and underscores")
                    repeats += found.feature in lines
                    lines.setdefault(found.feature, found)
            except ValueError as error:
                problems.append(f"{path.name}, line {number}: {error}")
    if problems:
        sys.exit("\n".join(problems))
    out.parent.mkdir(exist_ok=True)
    write_tenths(out, concepts, lines.values())
    missing = len(asked.keys() - lines.keys())
    print(
        f"{len(lines)} features; {repeats} repeats left out"
        + f"; {missing} missing" * bool(missing)
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
