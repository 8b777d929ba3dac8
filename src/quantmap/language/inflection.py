"""The singular and plural wording of concepts and features."""

import re
from functools import lru_cache
from typing import NamedTuple

from quantmap.language import morphology
from quantmap.language.names import PREPOSITIONS, as_phrase, split_sense


class Forms(NamedTuple):
    singular: str
    plural: str


# Where the dictionary's first plural is not the everyday one.
_MASS = frozenset(
    """
    armour asparagus bread broccoli cauliflower celery cheese clothing corn cutlery food footwear
    furniture garlic hardware jewelry lettuce lingerie music parsley poultry rhubarb rice
    sandpaper seafood seaweed spinach water
    """.split()
)
_UNCHANGED = "bison buffalo caribou cod elk mackerel perch salmon shrimp squid trout tuna".split()
_PLURALS = {noun: noun for noun in _UNCHANGED} | {
    "ox": "oxen",
    "rhinoceros": "rhinoceroses",
    "person": "people",
    "tuba": "tubas",
}
_IRREGULAR_VERBS = {"is": "are", "has": "have", "does": "do", "was": "were"}
_PREPOSITION = re.compile(f"( (?:{'|'.join(PREPOSITIONS)}) )")
_MODALS = ("can", "cannot", "could", "may", "might", "must", "should", "will", "would")


def article(phrase: str) -> str:
    vowel = re.match(r"(?!uni|us[eu]|ute|eu|one\b)[aeiou]|hour|hon|heir", phrase.lower())
    return f"{'an' if vowel else 'a'} {phrase}"


def is_mass(noun: str) -> bool:
    return noun in _MASS


def noun_forms(phrase: str) -> Forms:
    """Inflects the head: `relatives of cats`. A mass noun stays as it is in both."""
    before, joint, after = [*_PREPOSITION.split(phrase, maxsplit=1), "", ""][:3]
    modifiers, space, head = before.rpartition(" ")
    singulars = morphology.singulars(head.lower())
    is_paired = head.endswith("s") and (len(singulars) > 1 or head.endswith(("rs", "ns", "fs")))
    is_paired &= morphology.usual_tags().get(head) != "NN"  # a lens
    if head.lower() not in singulars or is_paired:
        one, many = (head if head in singulars else singulars[0]), head  # given in the plural
        one = head if head in ("pants", "tights", "shorts") else one
    elif (
        head in _MASS
        or head.endswith(("fish", "aircraft", "spacecraft", "hovercraft"))
        or not head.isalpha()
    ):
        one = many = head
    else:
        one, many = head, _PLURALS.get(head) or morphology.inflect(head, "NNS")
    return Forms(*(modifiers + space + form + joint + after for form in (one, many)))


@lru_cache(maxsize=20_000)
def concept_forms(concept: str) -> Forms:
    name, sense = split_sense(concept)
    tag = f" ({as_phrase(sense)})" if sense else ""
    return Forms(*(form + tag for form in noun_forms(as_phrase(name))))


def takes_singular(subject: Forms, plural: bool) -> bool:
    """Whether the verb is singular: always after `rice`, and never after `scissors`."""
    head = _PREPOSITION.split(subject.singular.partition(" (")[0])[0].rpartition(" ")[2]
    return head in _MASS or not (plural or (head.endswith("s") and subject[0] == subject[1]))


@lru_cache(maxsize=20_000)
def predicate_forms(feature: str) -> Forms:
    """`a_mammal` is `is a mammal` and `are mammals`; `has_wings`, `has wings` and `have wings`."""
    phrase = as_phrase(feature)
    first, _, rest = phrase.partition(" ")
    tail = phrase[len(first) :]
    if example := re.fullmatch(r"eg (?:- )?(.+)", phrase):
        kind = re.sub("^an? ", "", example[1])
        return _both("is", "are", f" of the “{kind}” kind")
    if young := re.fullmatch(r"a baby is an? (.+)", phrase):
        name = noun_forms(young[1])
        return Forms(f"is called {article(name[0])} when young", f"are called {name[1]} when young")
    if first == "is" and re.match("an? ", rest):
        return predicate_forms(rest)
    if first in ("a", "an") and rest:
        return _category(rest)
    if first == "symbol":
        return _category(phrase)
    if first == "different":
        return _both("comes in", "come in", f" {phrase}")
    if first in _MODALS:
        return Forms(phrase, phrase)
    if first in _IRREGULAR_VERBS:
        return _both(first, _IRREGULAR_VERBS[first], tail)
    if first == "king":
        return _category(phrase)._replace(singular=f"is {phrase}")
    verbs, second = morphology.lemmas(first).get("VERB", ()), rest.partition(" ")[0]
    # A clause about a part, whose verb agrees with it: `bark peels off`, `branches droop down`.
    if " " in rest and "NOUN" in morphology.lemmas(first) and _is_verb_of(second, first):
        return _both("has", "have", f" {first} that {rest}")
    if first.endswith("s") and first not in verbs and first.isalpha():
        if verbs or not morphology.lemmas(first).keys() & {"ADJ", "ADV"}:
            return _both(first, (verbs or morphology.singulars(first))[0], tail)
    elif first in verbs and (not rest or morphology.usual_tags().get(first) in ("VB", "VBP")):
        return _both(morphology.inflect(first, "VBZ"), first, tail)
    return _both("is", "are", f" {phrase}")


def _is_verb_of(word: str, subject: str) -> bool:
    lemmas = morphology.lemmas(word).get("VERB", ())
    if subject.endswith("s"):
        return word in lemmas and morphology.usual_tags().get(word, "VB") in ("VB", "VBP")
    return word.endswith("s") and bool(lemmas) and morphology.usual_tags().get(subject) == "NN"


def _both(singular: str, plural: str, tail: str) -> Forms:
    theirs = re.sub(r"\bits\b", "their", re.sub(r"\bitself\b", "themselves", tail))
    return Forms(singular + tail, plural + theirs)


def _category(phrase: str) -> Forms:
    kinds = morphology.lemmas(phrase)
    if ("ADJ" in kinds and "NOUN" not in kinds) or phrase in ("inanimate", "coniferous"):
        return _both("is", "are", f" {phrase}")
    noun = noun_forms(phrase)
    is_bare = takes_singular(noun, True) or not takes_singular(noun, False)
    return Forms(f"is {noun.singular if is_bare else article(noun.singular)}", f"are {noun.plural}")
