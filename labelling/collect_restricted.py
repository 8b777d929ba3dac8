"""Show concepts' labels, or check one batch of restricted kinds and store it as a table.

python labelling/collect_restricted.py show CONCEPT...
python labelling/collect_restricted.py NUMBER FILE...
"""

import sys
from pathlib import Path

from collect import FEATURES, HERE, QUANTIFIERS, read_table

labels: dict[str, dict[str, str]] = {}
for path in sorted(FEATURES.parent.glob("labels/*.tsv")):
    for line in path.read_text().splitlines()[3:]:
        concept, _, *runs = line.split("\t")
        for quantifier, features in zip(QUANTIFIERS, runs, strict=True):
            labels.setdefault(concept, {}).update(dict.fromkeys(features.split(), quantifier))

number, *names = sys.argv[1:]
if number == "show":
    for name in names:
        print("=", name, "" if name in labels else "is not a labelled concept")
        for quantifier in QUANTIFIERS if name in labels else ():
            print(quantifier, *(f for f, label in labels[name].items() if label == quantifier))
    sys.exit(None if names else " ".join(sorted(labels)))

(batch,) = (row for row in read_table(HERE / "modifiers.tsv") if row["batch"] == number)
shared = {row["feature"] for row in read_table(FEATURES)}
kinds: dict[tuple[str, str], dict[str, str]] = {}
problems, known, changes = [], {}, {}
for name in names:
    for line, text in enumerate(Path(name).read_text().splitlines(), 1):
        first, *rest = text.split() or ["no"]
        if first == "=":
            if len(rest) != 2 or rest[0] not in batch["modifiers"].split() or rest[1] not in labels:
                problems.append(f"{name}, line {line}: expected a modifier and a labelled concept")
                continue
            known, changes = labels[rest[1]], kinds.setdefault((rest[0], rest[1]), {})
            continue
        for feature in rest:
            if first not in QUANTIFIERS or not (feature in shared or feature in known):
                problems.append(f"{name}, line {line}: {first} {feature} is no label on a feature")
            elif first != known.get(feature, "no"):
                changes[feature] = first
if problems:
    sys.exit("\n".join(problems))
lines = ["# Model-labelled. A feature that is not listed keeps the concept's own label."]
lines.append("\t".join(["modifier", "concept", *QUANTIFIERS]))
for kind, changes in sorted(kinds.items()):
    runs = (sorted(f for f, label in changes.items() if label == q) for q in QUANTIFIERS)
    lines.append("\t".join([*kind, *map(" ".join, runs)]))
(out := FEATURES.with_name("restricted") / f"{number}.tsv").parent.mkdir(exist_ok=True)
out.write_text("\n".join([*lines, ""]))
print(f"{len(kinds)} restricted kinds in {out}")
