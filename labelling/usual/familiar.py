"""List the nouns that usual.tsv covers, each with the start of the definition it is taken in.

    python labelling/usual/familiar.py

They are the unlabelled lower-case nouns, compounds included, that have several senses, at least one
of them concrete, and whose words are all in the morphology dictionary or the tag lexicon.
"""

import re

from quantmap.english.lexicon import CONCRETE, load_lexicon, word_key
from quantmap.english.norms import labelled_senses
from quantmap.english.senses import find_sense
from quantmap.language.morphology import lemmas, usual_tags

WIDTH = 44  # of a definition, in characters

lexicon = load_lexicon()


def is_familiar(word: str) -> bool:
    senses = lexicon.senses(word)
    return (
        len(senses) > 1
        and word not in labelled_senses()
        and all(part in usual_tags() or lemmas(part) for part in word.split("_"))
        and any(lexicon[sense].field in CONCRETE for sense in senses)
        and any(spelling.islower() for spelling in lexicon.spellings(word))
    )


def shortened(definition: str) -> str:
    bare = re.sub(r"^(\(.*?\) )?(any of (various|several|numerous) |an? |the )?", "", definition)
    return bare if len(bare) <= WIDTH else bare[: WIDTH + 1].rsplit(" ", 1)[0]


for word in sorted(filter(is_familiar, {*map(word_key, lexicon.nouns)})):
    if found := find_sense(word):
        print(word, shortened(lexicon[found.sense].definition), sep="\t")
