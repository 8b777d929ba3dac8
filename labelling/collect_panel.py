"""Check one panel's labels in the guideline's notation, and store them as a table.

python labelling/collect_panel.py NUMBER FILE
"""

import re
import sys
from pathlib import Path

from collect import FEATURES, HERE, QUANTIFIERS, read_table

number, file = sys.argv[1:]
(panel,) = (row for row in read_table(HERE / "panels.tsv") if row["panel"] == number)
concepts = sorted(f"{panel['members']} {panel['outsiders']}".split())
shared, rows, problems = {row["feature"] for row in read_table(FEATURES)}, {}, []
for line, text in enumerate(Path(file).read_text().splitlines(), 1):
    feature, *words = text.split() or [""]
    labels, quantifier = dict.fromkeys(concepts, "no"), None
    for word in words:
        if word in QUANTIFIERS:
            quantifier = word
        elif word in labels and quantifier:
            labels[word] = quantifier
        else:
            problems.append(f"line {line}: {word} is not a label, or a concept after a label")
    if words and not re.fullmatch(r"[\w'-]+", feature):
        problems.append(f"line {line}: {feature} is not words and underscores")
    if words and feature not in shared:
        rows.setdefault(feature, labels.values())
if problems:
    sys.exit("\n".join(problems))
lines = ["\t".join([feature, *labels]) for feature, labels in sorted(rows.items())]
(out := FEATURES.with_name("panels") / f"{number}.tsv").parent.mkdir(exist_ok=True)
out.write_text("\n".join(["# Model-labelled", "\t".join(["feature", *concepts]), *lines, ""]))
print(f"{len(rows)} features in {out}")
