"""The singular and plural wording of concepts and features."""

import re
from functools import lru_cache
from typing import NamedTuple

from quantmap.language import morphology, noun_lists
from quantmap.language.endings import stem_length, with_s, without_s
from quantmap.language.names import PREPOSITIONS, as_phrase, fold_accents, normalise, split_sense
from quantmap.language.noun_lists import MASS, PLURAL_ONLY, UNCHANGED


class Forms(NamedTuple):
    singular: str
    plural: str


_IRREGULAR_VERBS = {"is": "are", "has": "have", "does": "do", "was": "were"}
_PREPOSITION = re.compile(f"( (?:{'|'.join(PREPOSITIONS)}) )")
_MODALS = ("can", "cannot", "could", "may", "might", "must", "should", "will", "would")
_VERB_ENDINGS = ("ize", "ise", "ify")
_VARIETY = ("different", "various", "assorted")
# By sound, not by letter: an hour, a honeybee, a ewe, a unicorn, an uninvited guest.
_STARTS_WITH_VOWEL = re.compile(
    r"(?!uni(?![dmn])|u[^aeioun][aeiou]|e[uw]|onc?e\b)[aeiou]|hour|hono|honest|heir"
)


def article(phrase: str) -> str:
    vowel = _STARTS_WITH_VOWEL.match(fold_accents(phrase).lower())
    return f"{'an' if vowel else 'a'} {phrase}"


def is_mass(noun: str) -> bool:
    """Whether a noun, or a phrase by its head, is uncounted: `rice`, `sports equipment`."""
    return _invariant_kind(_split_head(noun)[1].lower()) == MASS


def noun_forms(phrase: str) -> Forms:
    """Inflects the head: `relatives of cats`. A mass noun stays as it is in both."""
    before, head, after = _split_head(phrase)
    word = head.lower().replace(" ", "_")
    one = morphology.singulars(word)[0]
    many = morphology.inflect(word, "NNS") if one == word and word[-1:].isalpha() else word
    return Forms(*(before + _cased_like(head, as_phrase(form)) + after for form in (one, many)))


def _split_head(phrase: str) -> tuple[str, str, str]:
    """The head is the last word before any preposition, or a listed phrase that ends there."""
    start, joint, rest = [*_PREPOSITION.split(phrase, maxsplit=1), "", ""][:3]
    words = start.split(" ")
    length = 2 if noun_lists.is_listed("_".join(words[-2:]).lower()) else 1
    head = " ".join(words[-length:])
    return start.removesuffix(head), head, joint + rest


def _cased_like(given: str, form: str) -> str:
    """`T-shirt` for `T-shirts` and `t-shirt`."""
    kept = stem_length(given.lower(), form)
    return given[:kept] + form[kept:]


def _invariant_kind(head: str) -> str | None:
    """For a noun with one form: MASS, PLURAL_ONLY or UNCHANGED."""
    word = morphology.split_hyphenated(head.replace(" ", "_"))[1]
    if listed := noun_lists.invariant_kind(word):
        return listed
    if morphology.singulars(word)[0] != word or morphology.inflect(word, "NNS") != word:
        return None
    # The dictionary gives it no plural. Most such nouns are uncounted: `bravery`, `genetics`.
    if word.endswith("s") and not word.endswith(("ss", "us", "is", "ics")):
        return PLURAL_ONLY
    return UNCHANGED if morphology.usual_tags().get(word) in ("NNS", "JJ", "VBN") else MASS


@lru_cache(maxsize=20_000)
def concept_forms(concept: str) -> Forms:
    if noun_lists.is_listed(concept):  # perhaps in this sense alone: `junk_(boat)`
        one = morphology.singulars(concept)[0]
        return Forms(as_phrase(one), as_phrase(morphology.inflect(one, "NNS")))
    name, sense = split_sense(concept)
    tag = f" ({as_phrase(sense)})" if sense else ""
    return Forms(*(form + tag for form in noun_forms(as_phrase(name))))


def takes_singular(subject: Forms, plural: bool) -> bool:
    """Whether the verb is singular: always after `rice`, and never after `scissors`."""
    if subject.singular != subject.plural:
        return not plural
    head = _split_head(subject.singular.partition(" (")[0])[1].lower()
    kind = noun_lists.invariants().get(normalise(subject.singular)) or _invariant_kind(head)
    return kind == MASS or not (plural or kind == PLURAL_ONLY)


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
    if _lacks_its_article(first, rest):
        return _category(phrase)
    if first in _VARIETY:
        return _both("comes in", "come in", f" {phrase}")
    if first in _MODALS:
        return Forms(phrase, phrase)
    if first in _IRREGULAR_VERBS:
        return _both(first, _IRREGULAR_VERBS[first], tail)
    verbs, second = morphology.lemmas(first).get("VERB", ()), rest.partition(" ")[0]
    # A clause about a part, whose verb agrees with it: `bark peels off`, `branches droop down`.
    if " " in rest and "NOUN" in morphology.lemmas(first) and _is_verb_of(second, first):
        return _both("has", "have", f" {first} that {rest}")
    if first.endswith("s") and first not in verbs and first.isalpha():
        if verbs or not morphology.lemmas(first).keys() & {"ADJ", "ADV"}:
            forms = _both(first, verbs[0] if verbs else without_s(first), tail)
            if re.fullmatch(r"(?:and|or) \w+s", rest):  # a second verb agrees too
                start, _, second = forms.plural.rpartition(" ")
                forms = forms._replace(plural=f"{start} {predicate_forms(second).plural}")
            return forms
    elif _is_bare_verb(first, rest):
        return _both(morphology.inflect(first, "VBZ"), first, tail)
    return _both("is", "are", f" {phrase}")


def _lacks_its_article(first: str, rest: str) -> bool:
    """`symbol of peace` does. `king of the jungle` and `part of a car` need none."""
    kinds = morphology.lemmas(first)
    is_singular = kinds.keys() == {"NOUN"} and morphology.singulars(first)[0] == first
    is_noun = is_singular and morphology.usual_tags().get(first) == "NN"
    return is_noun and bool(re.fullmatch("|of (?!(?:the|an?) ).+", rest))


def _is_bare_verb(word: str, rest: str) -> bool:
    if not (known := morphology.lemmas(word)):
        return word.endswith(_VERB_ENDINGS)
    is_usual = morphology.usual_tags().get(word) in ("VB", "VBP")
    return word in known.get("VERB", ()) and (not rest or is_usual)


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
    if "ADJ" in kinds and "NOUN" not in kinds:
        return _both("is", "are", f" {phrase}")
    noun = noun_forms(phrase)
    before, head, after = _split_head(phrase)
    if head in noun_lists.counted_as_kinds():
        noun = Forms(phrase, before + with_s(head) + after)
    is_bare = takes_singular(noun, True) or not takes_singular(noun, False)
    return Forms(f"is {noun.singular if is_bare else article(noun.singular)}", f"are {noun.plural}")
