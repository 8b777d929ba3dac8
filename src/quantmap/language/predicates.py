"""From the words of a predicate to a feature's name in the style of the norms."""

import re

from quantmap.language import morphology
from quantmap.language.grammar import (
    ARTICLES,
    BE,
    LINKS,
    MODALS,
    PAST_AUXILIARIES,
    Words,
    is_base_verb,
    tag,
)
from quantmap.language.inflection import article, noun_forms
from quantmap.language.noun_lists import UNCHANGED, invariant_kind

NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_DIGITS = {word: str(number) for number, word in enumerate(NUMBERS) if number > 1}
STATES = ("be", "have")  # "can fly" is "flies", but "can be black" is not "is black"
_UNINFLECTED = (*MODALS, *PAST_AUXILIARIES, "can", "will")
_COMPARATIVES = ("longer", "more", "less", "fewer")
_VERB_ENDING = re.compile(r"[a-z]{3,}(?:i[sz]e|ate|ify)")
_ADJECTIVE_ENDING = re.compile(r"[a-z-]{3,}(?:less|ous|ful|[ai]ble|ish|ed)")


def affirmed(words: Words) -> tuple[Words, int, bool]:
    """Without its negations and empty auxiliaries; how many negations there were; and whether an
    auxiliary showed the first word to be a verb."""
    negations, is_verb = 0, False
    while found := _without_auxiliary(words):
        words, negations, is_verb = found[0], negations + found[1], True
    if negations and words[1:2] == ("any",) and words[2:]:
        words = (words[0], *words[2:])
    if negations and words[-2:] == ("at", "all") and words[:-2]:
        words = words[:-2]
    return words, negations, is_verb


def _without_auxiliary(words: Words) -> tuple[Words, bool] | None:
    match words:
        case ("is" | "are", "able" | "unable" as able, "to", _, *_):
            return ("can", *words[3:]), able == "unable"
        case ("do" | "does", "not", _, *_):
            return words[2:], True
        case (first, "not" | "never", _, *_) if first in (*BE, "has", "have", "can", "will"):
            return (first, *words[2:]), True
        case ("has" | "have", "got", _, *_):
            return (words[0], *words[2:]), False
        case ("never", _, *_):
            return words[1:], True
        case ("not", _, *_):
            return ("is", *words[1:]), True
        case ("lack" | "lacks" | "no", after, *_) if after not in (*LINKS, *_COMPARATIVES):
            return ("has", *words[1:]), True
        case (first, "no", after, *_) if first not in BE and after not in ("one", *_COMPARATIVES):
            return (first, *words[2:]), True
        case ("can" | "will", adverb, verb, *_) if is_manner(adverb):
            return (words[0], *words[2:], adverb), False
        case (adverb, verb, *_) if is_manner(adverb) and starts_with_verb(words[1:]):
            return (*words[1:], adverb), False
        case ("can" | "will" as first, verb, *_) if first == "will" or verb not in STATES:
            is_noun = morphology.lemmas(verb).keys() == {"NOUN"} and tag(verb) != ""
            return None if is_noun or verb == "not" else (words[1:], False)
        case ("do" | "does", verb, *_) if is_base_verb(verb) and tag(verb) not in ("JJ", "RB"):
            return words[1:], False
    return None


def is_manner(word: str) -> bool:
    return word.endswith("ly") and tag(word) == "RB"


def starts_with_verb(words: Words) -> bool:
    """In the present tense. `smooth` and `hand held` do not."""
    first, kinds = words[0], morphology.lemmas(words[0])
    if not kinds:
        return bool(_VERB_ENDING.fullmatch(first.removesuffix("s"))) and tag(first) != "JJ"
    if not is_base_verb(first):
        return "VERB" in kinds and first.endswith("s") and first not in PAST_AUXILIARIES
    is_passive = len(kinds["VERB"]) > 1 and not LINKS.isdisjoint(words[1:2])  # `ground into flour`
    if "ADJ" in kinds or is_passive or (len(words) == 2 and _is_participle(words[1])):
        return len(words) > 1 and tag(first) in ("VB", "VBP")
    return True


def feature_name(words: Words, is_verb: bool) -> str:
    """The same for the singular and the plural. `is_verb` is whether the first word must be one."""
    first, rest = words[0], _in_the_singular(words[1:])
    if not re.fullmatch(r"[^\W\d]+(?:-[^\W\d]+)*", first) or first in _UNINFLECTED:
        return "_".join(words)
    if first in BE:
        return "_".join(_complement(rest, first != "is")) if rest else first
    if (
        len(rest) == 2
        and rest[0] in ("and", "or")
        and is_base_verb(first)
        and is_base_verb(rest[1])
    ):
        return "_".join(
            (morphology.inflect(first, "VBZ"), rest[0], morphology.inflect(rest[1], "VBZ"))
        )
    if is_verb or starts_with_verb(words):
        is_inflected = first.endswith("s") and not first.endswith("ss") and not is_base_verb(first)
        return "_".join((first if is_inflected else morphology.inflect(first, "VBZ"), *rest))
    if first in ("a", "an") and rest:
        return "_".join(_complement((first, *rest), False))
    kinds = morphology.lemmas(first)
    is_quality = "ADJ" in kinds or tag(first) == "JJ" or _is_participle(first)
    if is_quality or is_base_verb(first) or (not kinds and _ADJECTIVE_ENDING.fullmatch(first)):
        return "_".join(_complement((first, *rest), False))
    return "_".join((first, *rest))


def _in_the_singular(words: Words) -> Words:
    """`their` is the subject's own, unless it follows a plural that could be the owner."""
    end = next((i for i, word in enumerate(words) if tag(word) == "NNS"), len(words))
    own = {"their": "its", "themselves": "itself"}
    return tuple(_DIGITS.get(w, own.get(w, w) if i < end else w) for i, w in enumerate(words))


def _is_participle(word: str) -> bool:
    is_inflected = "VERB" in morphology.lemmas(word) and not is_base_verb(word)
    return is_inflected and not word.endswith(("s", "ing"))


def _complement(words: Words, may_be_plural: bool) -> Words:
    """What follows "is" or "are": `a_violin`, `made_of_wood`, `is_flightless`."""
    if words[0] in ("a", "an") and words[1:]:
        return tuple(article(" ".join(words[1:])).split())
    # The head of a noun phrase stands before any preposition, or participle that follows a plural.
    ends = (
        place
        for place, word in enumerate(words)
        if word in LINKS or (place and (word in ARTICLES or tag(words[place - 1]) == "NNS"))
    )
    end = next(ends, len(words))
    is_counted = any(word[0].isdigit() for word in words[:end] if "-" not in word)
    if may_be_plural and end and not is_counted and tag(words[end - 1]) not in ("JJ", "RB", "IN"):
        head = words[end - 1]
        one, many = noun_forms(head)
        if many == head and (one != head or invariant_kind(head) == UNCHANGED):
            noun = " ".join((*words[: end - 1], one, *words[end:]))
            return tuple((f"is {noun}" if words[0] == "the" else article(noun)).split())
    is_passive = _is_participle(words[0]) and not LINKS.isdisjoint(words[1:2])
    return words if is_passive else ("is", *words)
