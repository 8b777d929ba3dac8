"""Print the unlabelled nouns that the encoder has as whole words, whatever their senses.

    python labelling/candidates_again.py [WORD...]

WordNet files some everyday things, such as a medal or a galaxy, among abstractions, where
candidates.py does not look. Given words, this prints their rows of words.tsv, with every sense.
"""

import json
import sys

from quantmap.english.embedders import ENCODER
from quantmap.english.lexicon import load_lexicon
from quantmap.english.norms import labelled_senses
from quantmap.language.morphology import lemmas

BATCH = 32
lexicon = load_lexicon()


def senses(word: str) -> list[str]:
    kinds = (sense for sense in lexicon.senses(word) if not lexicon[sense].is_instance)
    return [sense for sense in kinds if lexicon[sense].field != "person"]


for word in sys.argv[1:]:
    if senses(word) and word not in labelled_senses():
        print(word, BATCH, " ".join(senses(word)), sep="\t")
if not sys.argv[1:]:
    whole = json.loads(ENCODER.files[0].read_bytes())["model"]["vocab"]
    for word in sorted(set(whole) - set(labelled_senses())):
        if len(word) > 2 and word in lemmas(word).get("NOUN", ()) and senses(word):
            print(word)
