"""What a definition says in so many words: an "extinct flightless bird" is extinct and does not fly."""

import re
from collections.abc import Iterator

from quantmap.english.entailment import claims
from quantmap.english.lexicon import word_key
from quantmap.language.morphology import usual_tags
from quantmap.mapping.kriging.words import MENTIONED, content_words

_OPENING = re.compile(
    r"^(?:\([^)]*\) *)?(?:(?:any|either|one) of (?:the )?(?:\w+ (?:kinds|species) of )?)?"
)
_HEDGES = {"or", "to", "not", "usually", "often", "sometimes", "mostly", "chiefly", "typically"}
_ENDS = ("IN", "WDT", "WP", "WRB")  # the tags that start what follows the head


def definition_claims(definition: str) -> dict[str, int]:
    """ALL or NO by `wording_key`, and MENTIONED by each of its words."""
    first, *later = re.split("[;:]", definition.lower())
    found = dict.fromkeys(content_words(definition.lower()), MENTIONED)
    for word in (*_before_head(first), *filter(None, map(_predicated, later))):
        found |= claims(word_key(word))
    return found


def _before_head(clause: str) -> Iterator[str]:
    """Later words may describe only a part: a bird with yellow legs."""
    words = re.findall(r"[\w-]+", _OPENING.sub("", clause))
    tags = [usual_tags().get(word, "") for word in words]
    ends = (
        place
        for place in range(1, len(words))
        if tags[place] in _ENDS
        or (tags[place - 1].startswith("N") and not tags[place].startswith("N"))
    )
    for place in range(next(ends, len(words)) - 1):
        if _HEDGES.isdisjoint(words[max(0, place - 1) : place + 1]) and words[place + 1] not in (
            "or",
            "to",
        ):
            yield words[place]


def _predicated(clause: str) -> str | None:
    """An adjective that opens a later clause, and has no noun: `extinct since 1900`."""
    word, after, *_ = *clause.strip().removeprefix("now ").split(), "", ""
    is_alone = not after or usual_tags().get(after) in _ENDS
    return word if is_alone and usual_tags().get(word) == "JJ" else None
