"""Words' endings, by spelling alone."""

import re

_TAKES_ES = re.compile(r"(?:[sxz]|[cs]h)$")
_CONSONANT_AND_Y = re.compile(r"(?:[^aeiou]|qu)y$")
_HAS_ES = re.compile(r"(?:ss|x|zz|tz|[cs]h|[^aeo]us)es$")


def stem_length(word: str, form: str) -> int:
    """How many letters two forms share before their endings."""
    differences = (i for i, (a, b) in enumerate(zip(word, form, strict=False)) if a != b)
    return next(differences, min(len(word), len(form)))


def with_s(word: str) -> str:
    if _CONSONANT_AND_Y.search(word):
        return f"{word[:-1]}ies"
    return f"{word}es" if _TAKES_ES.search(word) else f"{word}s"


def without_s(word: str) -> str:
    """A word in -ss, -us or -is is taken to be singular."""
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "is", "'s")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return f"{word[:-3]}y"
    return word[:-2] if _HAS_ES.search(word) else word[:-1]
