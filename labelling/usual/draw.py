"""Draw the test list from `pool.txt`, and print each word's definitions for marking. The pool's other
new words are for `develop.tsv`.

python labelling/usual/draw.py
"""

import random
from pathlib import Path

from quantmap.english.lexicon import load_lexicon
from quantmap.english.norms import FOLDER, labelled_senses
from quantmap.language.names import split_sense
from quantmap.norms.folder import SYNONYMS, read_rows

SIZE, HERE = 300, Path(__file__).parent

lexicon = load_lexicon()
taken = {split_sense(concept)[0] for concept in labelled_senses()}
for path in (FOLDER / SYNONYMS, HERE / "develop.tsv"):
    taken |= {row["word"] for row in read_rows(path)}
lines = (HERE / "pool.txt").read_text("utf-8").splitlines()
pool = {word for line in lines if not line.startswith("#") for word in line.split()}
words = sorted(w for w in pool if not {w, w.removesuffix("s")} & taken and lexicon.senses(w))
random.Random(0).shuffle(words)
for name, part in (("test", words[:SIZE]), ("develop", words[SIZE:])):
    for word in sorted(part):
        for sense in sorted(lexicon.senses(word)):  # not in WordNet's order, which is a method too
            print(name, word, sense, lexicon[sense].field, lexicon[sense].definition, sep="\t")
