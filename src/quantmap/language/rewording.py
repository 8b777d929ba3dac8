"""Telling when two wordings name one feature: `have four legs` and `has_4_legs`.

Wordings are compared by rule and not by their vectors, since those of `has_2_legs` and
`has_4_legs`, or of `is_black` and `is_white`, are closer than those of many paraphrases.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from quantmap.language import morphology
from quantmap.language.grammar import BE
from quantmap.language.names import names_a_kind, without_mcrae_prefix
from quantmap.language.predicates import NUMBERS, STATES, starts_with_verb

SYNONYMS = Path(__file__).parents[1] / "data" / "synonyms.txt"
_ARTICLES = ("a", "an", "the", "its", "their")
_SCANT = ("few", "little")
_SPACE = r"(?<!\d) | (?!\d)"  # any but one between numbers
_LETTER = re.compile(r"(?<![^_ ])a(?=-|$)")  # no article: `an A-frame`, `vitamin A`
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W_]+|[<>+%]")


@lru_cache(maxsize=50_000)
def wording_key(feature: str) -> str:
    """The same for wordings that differ only in number, articles, spelling or listed synonyms."""
    text = f" {_plain(feature)} "
    for phrase, usual in _synonyms():
        text = text.replace(phrase, usual)
    verb, _, rest = text.strip().partition(" ")
    return f"{verb} {re.sub(_SPACE, '', rest)}"  # `hand held` is `handheld`


def by_wording(features: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for feature in features:
        found.setdefault(wording_key(feature), []).append(feature)
    return found


def reworded(feature: str, known: dict[str, list[str]]) -> str | None:
    """The feature of `by_wording` that this one rewords. `is_orange` is not `an_orange`."""
    options = known.get(wording_key(feature), [])
    if names_a_kind(feature):  # to be a metal is not to be made of one
        options = [option for option in options if not option.startswith("made_")]
    alike = [option for option in options if names_a_kind(option) == names_a_kind(feature)]
    is_adjective = "ADJ" in morphology.lemmas(feature.rpartition("_")[2]) if options else False
    return next(iter(alike or options * (not is_adjective)), None)


def _plain(feature: str) -> str:
    """The verb's lemma, which is `be` where there is none, and then singular words."""
    words = _WORD.findall(_LETTER.sub("A", without_mcrae_prefix(feature.lower()))) or [feature]
    if is_modal := words[0] == "can" and len(words) > 1:
        words = words[1:]
    first, verbs = words[0], morphology.lemmas(words[0]).get("VERB", ())
    if is_modal and first in STATES:
        verb, words = f"can {first}", words[1:]
    elif first in BE:
        verb, words = "be", words[1:]
    elif is_modal or starts_with_verb(tuple(words)):
        verb, words = first if first in verbs else (*verbs, first.removesuffix("s"))[0], words[1:]
    else:
        verb = "be"
    # "A few" is not "few".
    kept = (w for w, after in pairwise([*words, ""]) if w not in _ARTICLES or after in _SCANT)
    rest = list(map(_singular, kept))
    return " ".join([verb, *(str(NUMBERS.index(w)) if w in NUMBERS else w for w in rest)])


def _singular(word: str) -> str:
    return morphology.singulars(word)[0] if word.endswith("s") and len(word) > 3 else word


@cache
def _synonyms() -> list[tuple[str, str]]:
    """Each phrase with the first of its line, in the file's order, between spaces."""
    lines = [line for line in SYNONYMS.read_text("utf-8").splitlines() if line and line[0] != "#"]
    return [
        (f" {phrase} ", f" {usual} ")
        for usual, *rest in (line.split(", ") for line in lines)
        for phrase in rest
    ]
