"""Print rows of words.tsv for the unlabelled nouns that WordNet files where candidates.py does not look.

    python labelling/candidates_filed.py

A postcard is a communication there, a herd is a group and a unicorn is a person. The labeller
picks the familiar ones.
"""

import re
import zlib

from quantmap.english.groups import is_people
from quantmap.english.lexicon import load_lexicon
from quantmap.english.norms import FOLDER, labelled_senses
from quantmap.english.senses import kind_names
from quantmap.language.morphology import usual_tags
from quantmap.norms.folder import SYNONYMS, read_rows

FIRST_BATCH, BATCHES = 33, 3
FIELDS = {"communication", "event", "group", "shape", "time", "artifact"}
BEINGS = {"imaginary being", "spirit", "apparition"}
lexicon = load_lexicon()
labelled = {*labelled_senses(), *(row["word"] for row in read_rows(FOLDER / SYNONYMS))}


def is_being(sense: str) -> bool:
    return bool(kind_names(sense) & BEINGS) and "deity" not in kind_names(sense)


for word in sorted(lexicon.nouns.keys() - labelled):
    if re.fullmatch("[a-z]{4,}", word) and not is_people(word):
        kinds = [s for s in lexicon.senses(word) if not lexicon[s].is_instance]
        senses = [s for s in kinds if lexicon[s].field != "person" or is_being(s)]
        is_noun = usual_tags().get(word, "").startswith("N")
        if any(is_being(s) or (is_noun and lexicon[s].field in FIELDS) for s in senses[:2]):
            print(
                word, FIRST_BATCH + zlib.crc32(word.encode()) % BATCHES, " ".join(senses), sep="\t"
            )
