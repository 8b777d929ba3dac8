"""Check one batch of features in tenths, in the guideline's notation, and store it.

python labelling/collect_tenths.py FOLDER OUT.txt

FOLDER holds the batch as features*.txt. It was judged on the anchors, unless FOLDER has its own
concepts.txt; or asked.txt, in which each feature has its own concepts, for a second round.
"""

import re
import sys
from pathlib import Path

from quantmap.norms.tenths import HEADING, read_line

ANCHORS = Path(__file__).with_name("anchors.tsv")


def second_round(line: str, asked: dict[str, list[str]]) -> str:
    """With the concepts that were left unnamed written out, at 0."""
    feature, _, rest = line.partition(" ")
    if feature not in asked:
        raise ValueError(f"{feature} was not asked")
    tenths = dict.fromkeys(asked[feature], 0) | read_line(f"{feature} 0 + {rest}", {}).further
    for name in tenths.keys() - asked[feature]:
        raise ValueError(f"{name} was not asked of {feature}")
    runs = (
        [str(number), *(name for name in tenths if tenths[name] == number)]
        for number in sorted(set(tenths.values()), reverse=True)
    )
    return " ".join([feature, "0 +", *(word for run in runs for word in run)])


def main(folder: Path, out: Path) -> None:
    concepts, asked = [line.split("\t")[0] for line in ANCHORS.read_text().splitlines()[1:]], {}
    if (own := folder / "concepts.txt").exists():
        concepts = [line.partition(":")[0] for line in own.read_text().splitlines()]
    if (own := folder / "asked.txt").exists():
        concepts = []
        asked = {first: rest for first, *rest in map(str.split, own.read_text().splitlines())}
    places, lines, problems, repeats = {c: n for n, c in enumerate(concepts)}, {}, [], 0
    for path in sorted(folder.glob("features*.txt")):
        for number, written in enumerate(path.read_text().splitlines(), 1):
            try:
                if line := " ".join(written.split()):
                    line = second_round(line, asked) if asked else line
                    if not re.fullmatch(r"[\w'()/.-]+", feature := read_line(line, places).feature):
                        raise ValueError(f"{feature} is not words and underscores")
                    repeats += feature in lines
                    lines.setdefault(feature, line)
            except ValueError as error:
                problems.append(f"{path.name}, line {number}: {error}")
    if problems:
        sys.exit("\n".join(problems))
    out.parent.mkdir(exist_ok=True)
    heading = " ".join([HEADING, *concepts])
    out.write_text("\n".join(["# Model-labelled", heading, *lines.values(), ""]))
    missing = len(asked.keys() - lines.keys())
    print(
        f"{len(lines)} features; {repeats} repeats left out"
        + f"; {missing} missing" * bool(missing)
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
