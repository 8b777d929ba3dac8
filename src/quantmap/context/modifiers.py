"""Telling a restricted kind, such as `dead_owl`, from a kind of its own, such as `barn_owl`."""

from functools import cache

from quantmap.english.lexicon import CONCRETE, load_lexicon, word_key
from quantmap.english.norms import FOLDER, labelled_senses
from quantmap.english.senses import find_sense, mentions
from quantmap.language.morphology import usual_tags
from quantmap.language.names import PREPOSITIONS, as_phrase, split_sense
from quantmap.norms.folder import read_rows

FILES = sorted(FOLDER.glob("restricted/*.tsv"))
_LIVING = ("animal", "plant")


@cache
def trained_modifiers() -> set[str]:
    return {row["modifier"].lower() for path in FILES for row in read_rows(path)}


def split_modifier(concept: str) -> tuple[str, str] | None:
    """The outermost modifier and what it modifies: (`in_new_york`, `yellow_taxi`)."""
    if "_" not in split_sense(concept)[0] or concept in labelled_senses():
        return None
    words = concept.split("_")
    listed = found.sense if (found := find_sense(concept)) and not found.is_head else None
    if cut := next((i for i, word in enumerate(words[:-1]) if i and word in PREPOSITIONS), 0):
        return None if listed else ("_".join(words[cut:]), "_".join(words[:cut]))
    for cut in range(1, len(split_sense(concept)[0].split("_"))):
        modifier, rest = "_".join(words[:cut]), "_".join(words[cut:])
        head, is_trained = find_sense(rest), modifier in trained_modifiers()
        if head and (is_trained or not head.is_head):
            is_restricted = not listed or _gives_way(listed, modifier, rest, head.sense)
            return (modifier, rest) if is_restricted else None
    return None


def _gives_way(compound: str, modifier: str, noun: str, head: str) -> bool:
    """Whether the plain reading beats WordNet's compound, as for `black cat` and `wooden spoon`.

    `compound` and `head` are senses. `black bear`, `hot dog` and `paper knife` stay whole.
    """
    lexicon = load_lexicon()
    own, plain, is_trained = lexicon[compound], lexicon[head], modifier in trained_modifiers()
    is_adjective = not usual_tags().get(modifier, "JJ").startswith("N")
    if not is_adjective or not (is_trained or lexicon.is_adjective(modifier)):
        return False
    noun = word_key(plain.name) if noun not in labelled_senses() else split_sense(noun)[0]
    is_literal = mentions(own.definition, as_phrase(noun))
    if own.field in _LIVING:
        name = word_key(own.name)
        is_nickname = not name.endswith(noun) and not name.startswith(word_key(modifier))
        is_species = own.is_taxon or any(member[0].isupper() for member in own.members)
        is_description = is_literal and mentions(own.definition, modifier) and not is_species
        return plain.field in _LIVING and (is_nickname or is_description)
    if own.field not in CONCRETE:  # an idiom: `dead duck`
        return plain.field in _LIVING or (is_trained and noun in labelled_senses())
    return own.field != "food" and is_trained and is_literal and noun in labelled_senses()
