"""Print every unlabelled noun that could name an everyday kind, for marking as familiar or not.

    python labelling/candidates.py

No frequency list plays a part. A noun's words must be in the dictionary, and one of its senses must
be a concrete thing, a natural event, an illness, an occasion, a work or money.
"""

import re
from functools import cache

from quantmap.english.lexicon import CONCRETE, load_lexicon
from quantmap.english.norms import labelled_senses
from quantmap.language.morphology import lemmas, usual_tags

# Each is a word, and which of its senses is meant.
FURTHER_KINDS = {
    "natural events": "natural phenomenon 0, atmospheric phenomenon 0, catastrophe 0, fire 0",
    "illnesses": "ill health 0, symptom 0, disorder 0, injury 0",
    "occasions": "social event 0, social gathering 0, holiday 1, celebration 0, ceremony 1, sport 0, game 0",
    "works": "literary composition 0, musical composition 0, publication 0, document 0, broadcast 1",
    "money": "currency 0",
}
lexicon = load_lexicon()
ROOTS = {
    lexicon.senses(word)[int(number)]
    for kinds in FURTHER_KINDS.values()
    for word, _, number in (kind.rpartition(" ") for kind in kinds.split(", "))
}


@cache
def is_wanted(sense: str) -> bool:
    synset = lexicon[sense]
    is_kind = synset.field in CONCRETE or sense in ROOTS or any(map(is_further, synset.hypernyms))
    return is_kind and not synset.is_instance and synset.field != "person"


@cache
def is_further(sense: str) -> bool:
    return sense in ROOTS or any(map(is_further, lexicon[sense].hypernyms))


def candidates() -> list[str]:
    def is_word(word: str) -> bool:
        return word in usual_tags() or bool(lemmas(word))

    return sorted(
        noun.replace(" ", "_")
        for noun, senses in lexicon.nouns.items()
        if re.fullmatch(r"[a-z]{3,}|[a-z]+([ -][a-z]+){1,2}", noun)
        if noun.replace(" ", "_") not in labelled_senses()
        if all(map(is_word, re.split("[ -]", noun))) or re.fullmatch("[a-z]{3,9}", noun)
        if any(map(is_wanted, senses))
    )


if __name__ == "__main__":
    print(*candidates(), sep="\n")
