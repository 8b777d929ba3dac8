"""Check one batch of features on anchors, in the guideline's notation, and store it.

python labelling/collect_anchors.py FOLDER OUT.txt

FOLDER holds the batch as features*.txt.
"""

import re
import sys
from pathlib import Path

MORE = Path(__file__).with_name("more")
ANCHORS = [line.split("\t")[0] for line in (MORE / "anchors.tsv").read_text().splitlines()[1:]]


def read_line(line: str) -> tuple[str, dict[str, int], dict[str, int]]:
    """The feature, its tenths on every anchor, and those on any other nouns."""
    feature, default, *words = line.split()
    if not re.fullmatch(r"[\w'-]+", feature):
        raise ValueError(f"{feature} is not words and underscores")
    on_anchors, on_others = dict.fromkeys(ANCHORS, _tenths(default)), {}
    number, is_other = None, False
    for word in words:
        if word == "+":
            number, is_other = None, True
        elif word.isdigit():
            number = _tenths(word)
        elif number is None:
            raise ValueError(f"{word} has no number before it")
        elif is_other:
            (on_anchors if word in on_anchors else on_others)[word] = number
        else:
            on_anchors |= dict.fromkeys(_anchors(word), number)
    return feature, on_anchors, on_others


def _tenths(word: str) -> int:
    if not (word.isdigit() and int(word) <= 10):
        raise ValueError(f"{word} is not a number from 0 to 10")
    return int(word)


def _anchors(word: str) -> list[str]:
    ends = word.split("..")
    for end in set(ends) - set(ANCHORS):
        raise ValueError(f"{end} is not an anchor; other nouns go after +")
    if not (found := ANCHORS[ANCHORS.index(ends[0]) : ANCHORS.index(ends[-1]) + 1]):
        raise ValueError(f"{word} runs backwards")
    return found


def main(folder: Path, out: Path) -> None:
    lines, problems, repeats = {}, [], 0
    for path in sorted(folder.glob("features*.txt")):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            try:
                if line.strip():
                    repeats += (feature := read_line(line)[0]) in lines
                    lines.setdefault(feature, " ".join(line.split()))
            except ValueError as error:
                problems.append(f"{path.name}, line {number}: {error}")
    if problems:
        sys.exit("\n".join(problems))
    out.parent.mkdir(exist_ok=True)
    out.write_text("\n".join(["# Model-labelled", *lines.values(), ""]))
    print(f"{len(lines)} features; {repeats} repeats left out")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
