"""Check one batch of labels in the guideline's notation, and store it as a table.

    python labelling/collect.py FOLDER OUT.tsv [--by-feature]

FOLDER holds the first pass as labels*.txt and the second as corrections*.txt.
"""

import argparse
import csv
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
FEATURES = HERE.parent / "src/quantmap/data/english/features.tsv"
QUANTIFIERS = ("all", "most", "some", "few", "no")


@dataclass
class Concept:
    sense: str
    shared: dict[str, str] = field(default_factory=dict)
    own: dict[str, str] = field(default_factory=dict)


def read_table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def read_lines(folder: Path, pattern: str) -> list[tuple[str, list[str]]]:
    return [
        (f"{path.name}, line {number}", line.split())
        for path in sorted(folder.glob(pattern))
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if line.strip()
    ]


def first_pass(folder: Path, features: list[str], problems: list[str]) -> dict[str, Concept]:
    senses = {row["word"]: row["senses"].split() for row in read_table(HERE / "words.tsv")}
    concepts, concept = {}, Concept("")
    for place, (first, *rest) in read_lines(folder, "labels*.txt"):
        if first == "=":
            concept = Concept("")
            word, number, tag = [*rest, "", ""][:3]
            name = f"{word}_({tag.lower()})" if word in concepts and tag else word
            if number == "skip":
                continue
            if not number.isdigit() or not 0 < int(number) <= len(senses.get(word, ())):
                problems.append(f"{place}: {word} has no sense {number}")
            elif name in concepts:
                problems.append(f"{place}: {name} is there already; a further sense needs a tag")
            else:
                concept = concepts[name] = Concept(senses[word][int(number) - 1])
        elif (quantifier := first.removeprefix("+")) not in QUANTIFIERS:
            problems.append(f"{place}: {first} is no label")
        else:
            for feature in rest:
                if not re.fullmatch(r"[\w'-]+", feature):
                    problems.append(f"{place}: {feature} is not words and underscores")
                # Of two labels for one feature, the first stands.
                labels = concept.shared if feature in features else concept.own
                labels.setdefault(feature, quantifier)
    return concepts


def second_pass(
    folder: Path, concepts: dict[str, Concept], features: list[str], problems: list[str]
) -> int:
    changed = 0
    for place, words in read_lines(folder, "corrections*.txt"):
        if len(words) < 3 or words[0] not in features or words[1] not in QUANTIFIERS:
            problems.append(f"{place}: expected a shared feature, a label and concepts")
            continue
        feature, quantifier, *names = words
        for name in names:
            if name in concepts:
                changed += concepts[name].shared.get(feature, "no") != quantifier
                concepts[name].shared[feature] = quantifier
            else:
                problems.append(f"{place}: {name} is not one of the batch's concepts")
    return changed


def write(concepts: dict[str, Concept], changed: int, out: Path) -> None:
    lines = [
        "# Model-labelled. A shared feature that is not listed for a concept is labelled no.",
        f"# The second pass changed {changed} labels.",
        "\t".join(["concept", "sense", *QUANTIFIERS]),
    ]
    for name, concept in sorted(concepts.items()):
        labels = {f: q for f, q in concept.shared.items() if q != "no"} | concept.own
        runs = (sorted(f for f, label in labels.items() if label == q) for q in QUANTIFIERS)
        lines.append("\t".join([name, concept.sense, *map(" ".join, runs)]))
    out.parent.mkdir(exist_ok=True)
    out.write_text("\n".join(lines) + "\n")


def show_by_feature(concepts: dict[str, Concept], features: list[str]) -> None:
    print("CONCEPTS:", *concepts)
    for feature in features:
        names = {
            q: [n for n, c in concepts.items() if c.shared.get(feature) == q] for q in QUANTIFIERS
        }
        print(feature, *(f"| {q}: {' '.join(found)}" for q, found in names.items() if found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--by-feature", action="store_true", help="print the labels by feature")
    arguments, problems = parser.parse_args(), list[str]()
    features = [row["feature"] for row in read_table(FEATURES)]
    concepts = first_pass(arguments.folder, features, problems)
    changed = second_pass(arguments.folder, concepts, features, problems)
    if problems:
        sys.exit("\n".join(problems))
    if arguments.by_feature:
        show_by_feature(concepts, features)
    else:
        write(concepts, changed, arguments.out)
        print(f"{len(concepts)} concepts; the second pass changed {changed} labels")


if __name__ == "__main__":
    main()
