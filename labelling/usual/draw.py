"""Draw the two lists from `pool.txt`, and print each word's definitions for marking.

python labelling/usual/draw.py
"""

import random
from pathlib import Path

from quantmap.english.lexicon import load_lexicon
from quantmap.english.norms import labelled_senses
from quantmap.language.names import split_sense

SIZE = 300

lexicon = load_lexicon()
labelled = {split_sense(concept)[0] for concept in labelled_senses()}
lines = Path(__file__).with_name("pool.txt").read_text("utf-8").splitlines()
pool = {word for line in lines if not line.startswith("#") for word in line.split()}
words = sorted(w for w in pool if not {w, w.removesuffix("s")} & labelled and lexicon.senses(w))
drawn = random.Random(0).sample(words, 2 * SIZE)
for name, part in (("develop", drawn[:SIZE]), ("test", drawn[SIZE:])):
    for word in sorted(part):
        for sense in sorted(lexicon.senses(word)):  # not in WordNet's order, which is a method too
            print(name, word, sense, lexicon[sense].field, lexicon[sense].definition, sep="\t")
