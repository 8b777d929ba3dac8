"""Telling a restricted kind, such as `dead_owl`, from a kind of its own, such as `barn_owl`."""

from functools import cache

from quantmap.english.lexicon import CONCRETE, load_lexicon
from quantmap.english.norms import FOLDER, labelled_senses
from quantmap.english.senses import find_sense
from quantmap.language.morphology import usual_tags
from quantmap.language.names import PREPOSITIONS, as_phrase, split_sense
from quantmap.norms.folder import read_rows

FILES = sorted(FOLDER.glob("restricted/*.tsv"))


@cache
def trained_modifiers() -> set[str]:
    return {row["modifier"].lower() for path in FILES for row in read_rows(path)}


def split_modifier(concept: str) -> tuple[str, str] | None:
    """The outermost modifier and what it modifies: (`in_new_york`, `yellow_taxi`)."""
    if "_" not in split_sense(concept)[0] or concept in labelled_senses():
        return None
    words = concept.split("_")
    is_listed = bool((found := find_sense(concept)) and not found.is_head)
    if cut := next((i for i, word in enumerate(words[:-1]) if i and word in PREPOSITIONS), 0):
        return None if is_listed else ("_".join(words[cut:]), "_".join(words[:cut]))
    for cut in range(1, len(split_sense(concept)[0].split("_"))):
        modifier, rest = "_".join(words[:cut]), "_".join(words[cut:])
        head, is_trained = find_sense(rest), modifier in trained_modifiers()
        if head and (is_trained or not head.is_head):
            is_restricted = not is_listed or _gives_way(concept, modifier, rest)
            return (modifier, rest) if is_restricted else None
    return None


def _gives_way(compound: str, modifier: str, noun: str) -> bool:
    """WordNet's `wooden spoon` and `dead duck` do; `black bear` and `paper knife` do not."""
    lexicon = load_lexicon()
    if modifier not in trained_modifiers() or usual_tags().get(modifier, "NN").startswith("N"):
        return False
    senses = [lexicon[sense] for sense in lexicon.senses(compound)]
    concrete = [sense for sense in senses if sense.field in CONCRETE]
    if any(sense.field in ("animal", "plant", "food") for sense in concrete):
        return False
    is_literal = any(f" {as_phrase(noun)} " in f" {sense.definition} " for sense in concrete)
    return noun in labelled_senses() and (is_literal or not concrete)
