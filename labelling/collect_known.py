"""Store what kinds are known for, from the guideline's notation, as further features of their own.

python labelling/collect_known.py OUT.tsv FILE...

A pair that has a label already keeps it, so the shared features are left out.
"""

import re
import sys
from pathlib import Path

from collect import QUANTIFIERS

from quantmap.ask.queries import Queries
from quantmap.english.norms import labelled_senses
from quantmap.language.parsing import Parser
from quantmap.model.builtin import english_table

out, *paths = map(Path, sys.argv[1:])
table, senses, found = english_table(), labelled_senses(), {}
for line in (line for path in paths for line in path.read_text().splitlines() if line.strip()):
    concept, *words = line.split()
    if concept not in senses or words[0] not in QUANTIFIERS:
        sys.exit(f"expected a concept and then a label: {line}")
    for word in words:
        if word in QUANTIFIERS:
            label = word
        elif re.fullmatch(r"[\w'.-]+", word):
            found.setdefault((concept, word), label)
        else:
            sys.exit(f"{word} is not words and underscores: {line}")

parser = Parser.of({}, {}, (), [*table.features, *table.judged], table.wordings)
read = Queries.of((c for c, _ in found), (parser.predicate(f.lower())[0] for _, f in found))
entries, rows = table.labels.find(read.concepts, read.features)[0], {}
for ((concept, feature), label), entry in zip(found.items(), entries, strict=True):
    if entry < 0:
        rows.setdefault(concept, {q: [] for q in QUANTIFIERS})[label].append(feature)
lines = ["# Model-labelled.", "# What each kind is known for, though half or fewer show it."]
lines.append("\t".join(["concept", "sense", *QUANTIFIERS]))
for concept, runs in sorted(rows.items()):
    lines.append(
        "\t".join([concept, senses[concept], *(" ".join(sorted(r)) for r in runs.values())])
    )
out.write_text("\n".join([*lines, ""]))
print(f"{(entries < 0).sum():,} labels; {(entries >= 0).sum():,} more pairs had one already")
