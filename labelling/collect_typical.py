"""Store the typical nouns or the exceptions of some features, from the guideline's notation.

python labelling/collect_typical.py OUT.txt FILE...
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from quantmap.english.norms import FOLDER, labelled_senses
from quantmap.norms.folder import SYNONYMS, read_rows
from quantmap.norms.tenths import Judged, by_name, write_tenths

out, *paths = map(Path, sys.argv[1:])
concepts = {row["word"]: row["concept"] for row in read_rows(FOLDER / SYNONYMS)}
concepts |= {name: name for name in labelled_senses()}
lines, counts = [], Counter[bool]()
for line in (line for path in paths for line in path.read_text().splitlines() if line.strip()):
    feature, *words = line.split()
    named = dict(by_name(words))
    counts.update(name in concepts for name in named)
    if kept := {concepts[name]: number for name, number in named.items() if name in concepts}:
        lines.append(Judged(feature, np.zeros(0), kept))
write_tenths(out, [], lines)
print(f"{counts[True]:,} labels on {len(lines):,} features; {counts[False]:,} nouns are no concept")
