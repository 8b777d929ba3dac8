"""Telling a restricted kind, such as `dead_owl`, from a kind of its own, such as `barn_owl`."""

from functools import cache

from quantmap.english.lexicon import CONCRETE, load_lexicon
from quantmap.english.norms import FOLDER, labelled_senses
from quantmap.english.senses import find_sense
from quantmap.language.names import PREPOSITIONS, split_sense
from quantmap.norms.folder import read_rows

FILES = sorted(FOLDER.glob("restricted/*.tsv"))


@cache
def trained_modifiers() -> set[str]:
    return {row["modifier"].lower() for path in FILES for row in read_rows(path)}


def phrase(modifier: str, noun: str) -> str:
    return f"{noun}_{modifier}" if modifier.split("_")[0] in PREPOSITIONS else f"{modifier}_{noun}"


def split_modifier(concept: str) -> tuple[str, str] | None:
    """The outermost modifier and what it modifies: (`in_new_york`, `yellow_taxi`)."""
    if "_" not in split_sense(concept)[0] or concept in labelled_senses():
        return None
    words = concept.split("_")
    found = find_sense(concept)
    sense = found.sense if found and not found.is_head else None
    if cut := next((i for i, word in enumerate(words[:-1]) if i and word in PREPOSITIONS), 0):
        return None if sense else ("_".join(words[cut:]), "_".join(words[:cut]))
    for cut in range(1, len(split_sense(concept)[0].split("_"))):
        modifier, rest = "_".join(words[:cut]), "_".join(words[cut:])
        head, is_trained = find_sense(rest), modifier in trained_modifiers()
        if head and (is_trained or not head.is_head):
            is_restricted = not sense or (is_trained and _is_plain(sense, head.sense))
            return (modifier, rest) if is_restricted else None
    return None


def _is_plain(compound: str, head: str) -> bool:
    """Whether WordNet's compound can give way: `wooden spoon` and `dead duck`, not `black bear`."""
    lexicon = load_lexicon()
    if lexicon[compound].field not in CONCRETE:
        return lexicon[head].field in CONCRETE
    return lexicon[compound].field not in ("animal", "plant") and head in lexicon.ancestors(
        compound
    )
