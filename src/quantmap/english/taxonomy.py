"""What WordNet's taxonomy and the words themselves settle, without any labels."""

import re
from collections.abc import Sequence

from quantmap.english.lexicon import load_lexicon
from quantmap.english.senses import find_sense
from quantmap.language.rewording import wording_key
from quantmap.quantifiers.scale import ALL

_KIND = re.compile("(?:is_)?an?_(.+)")


def names_a_kind(feature: str) -> bool:
    return bool(_KIND.fullmatch(feature))


def by_taxonomy(concept: str, feature: str) -> tuple[Sequence[float], str] | None:
    if not (named := _KIND.fullmatch(feature)):
        return None
    own, kind = find_sense(concept), find_sense(named[1])
    if own and kind and not kind.is_head and kind.sense in load_lexicon().ancestors(own.sense):
        return (0, 0, 0, 0, 1), f"{concept} is a kind of {named[1]}"
    return None


def by_modifier(modifier: str, feature: str) -> int | None:
    return ALL if wording_key(f"is_{modifier}") == wording_key(feature) else None
