"""One spelling for each concept and feature, however it was typed."""

import re
import unicodedata
from collections.abc import Sequence

_SENSE_TAG = re.compile(r"_?\(([^()]*)\)$")
PREPOSITIONS = ("in", "on", "at", "with", "without", "from", "for", "of", "under", "near")
LONGEST_NAME = 300  # characters. Encoding a name takes time and memory that grow with its square.


def normalise(name: str) -> str:
    """`Has  whiskers ` is `has_whiskers`."""
    return "_".join(unicodedata.normalize("NFC", name).lower().split())


def fold_accents(text: str) -> str:
    """`éclair` is `eclair`."""
    if text.isascii():
        return text
    parts = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", "".join(c for c in parts if not unicodedata.combining(c)))


def with_modifier(modifier: str, noun: str) -> str:
    """A restricted kind's name: `dead_owl`, but `taxi_in_new_york`."""
    follows = modifier.partition("_")[0] in PREPOSITIONS
    return f"{noun}_{modifier}" if follows else f"{modifier}_{noun}"


def too_long(name: str) -> str:
    """Why a name of over LONGEST_NAME characters is refused."""
    return (
        f"{shortened(name)!r} has {len(name):,} characters, over the limit of {LONGEST_NAME} for a "
        "concept or a feature. Shorten it, or move the text to a column of its own"
    )


def shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."


def some_names(names: Sequence[str], most: int = 12) -> str:
    """For a message: the first few, and how many more there are."""
    more = f" and {len(names) - most:,} more" * (len(names) > most)
    return ", ".join(map(shortened, names[:most])) + more


def split_sense(concept: str) -> tuple[str, str]:
    """`bat_(animal)` as (`bat`, `animal`). The sense is empty if there is no tag."""
    match = _SENSE_TAG.search(concept)
    return (concept[: match.start()], match[1]) if match and match.start() else (concept, "")


def names_a_kind(feature: str) -> bool:
    return bool(re.match("(is_)?an?_.", feature))


def as_phrase(name: str) -> str:
    return name.replace("_", " ")


def without_mcrae_prefix(feature: str) -> str:
    """McRae marks behaviour: his `beh_-_flies` is `flies`."""
    return re.sub("^(?:in)?beh_-_", "", feature)
