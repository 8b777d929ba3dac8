"""One spelling for each concept and feature, however it was typed."""

import re
import unicodedata

_SENSE_TAG = re.compile(r"_?\(([^()]*)\)$")
PREPOSITIONS = ("in", "on", "at", "with", "without", "from", "for", "of", "under", "near")


def normalise(name: str) -> str:
    """`Has  whiskers ` is `has_whiskers`."""
    return "_".join(unicodedata.normalize("NFC", name).lower().split())


def split_sense(concept: str) -> tuple[str, str]:
    """`bat_(animal)` as (`bat`, `animal`). The sense is empty if there is no tag."""
    match = _SENSE_TAG.search(concept)
    return (concept[: match.start()], match[1]) if match and match.start() else (concept, "")


def as_phrase(name: str) -> str:
    return name.replace("_", " ")


def without_mcrae_prefix(feature: str) -> str:
    """McRae marks behaviour: his `beh_-_flies` is `flies`."""
    return re.sub("^(?:in)?beh_-_", "", feature)
