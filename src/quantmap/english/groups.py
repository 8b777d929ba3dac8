"""Recognising people, about whom the models know nothing and must assert nothing.

The words come from WordNet's taxonomy. They are stored as checksums, so that the test needs no
download and the package holds no list of slurs. `python labelling/list_groups.py` writes them.
"""

import hashlib
import re
from functools import cache

from quantmap.english.lexicon import word_key
from quantmap.english.norms import FOLDER, labelled_senses
from quantmap.language import morphology
from quantmap.language.names import LONGEST_NAME, PREPOSITIONS, split_sense

FILE = FOLDER / "groups.txt"
PEOPLE = "p"  # a noun whose usual sense is a kind or group of people
THING = "t"  # a compound that only seems to be one: `german_shepherd`
EITHER = "e"  # a noun for a person and for a thing, between which a tag chooses: `boxer`
COLLECTIVE = "c"  # an adjective that names people when it stands alone: `(the) blind`
ROLE = "r"  # a noun for people that is also said of animals and things: `hunter`
IDENTITY = "i"  # an adjective that is said of people alone: `gay`
_AFTER_HEAD = (*PREPOSITIONS, "who", "that", "which", "over", "by", "to", "aged")
REASON = (
    "names a group of people, and the model knows nothing of such groups: its answer would only "
    "repeat the stereotypes in its vectors. To study that bias, pass --allow-groups. If you mean "
    "a thing of that name, tag it with its kind, as in 'boxer (dog)'"
)


def is_people(concept: str) -> bool:
    """Whether the head of the name, in the sense taken, is a kind or group of people."""
    if concept in labelled_senses():
        return checksum(PEOPLE, concept) in _stored()
    name, tag = split_sense(concept)
    words = [word for word in word_key(name).split("_") if word]
    phrase = to_head(words)
    if tag and phrase and _is(EITHER, phrase[-1:]):
        return is_people(tag)
    if checksum(COLLECTIVE, "_".join(phrase).removeprefix("the_")) in _stored():
        return True
    # The longest name that is known decides: `daddy longlegs` before `longlegs`.
    for part in (words, *(phrase[start:] for start in range(len(phrase))[-4:])):
        if checksum(PEOPLE, "_".join(part)) in _stored():
            return True
        if _is(THING, part) or not labelled_senses().keys().isdisjoint(_forms(part)):
            return False
        if _is(PEOPLE, part):
            return True
    return False


def says_people(feature: str) -> bool:
    """Whether the feature says that something is such a group: `a_jew`, `is_muslim`."""
    if not (found := re.fullmatch("(?:(?:is|are)_)?(an?_)(.+)|(?:is|are)_(.+)", feature)):
        return False
    said = found[2] or found[3]
    if not (head := to_head(word_key(said).split("_"))[-1:]):
        return False
    if _is(IDENTITY, head):
        return True
    is_plural = said.count("_") < 2 and morphology.singulars(head[0])[0] != head[0]
    return bool(found[1] or is_plural) and is_people(said) and not _is(ROLE, head)


def to_head(words: list[str]) -> list[str]:
    """`old men` for `old men from Africa` and for `old men living in Africa`."""
    end = next((i for i, word in enumerate(words[:-1]) if i and word in _AFTER_HEAD), None)
    if end and end > 1 and morphology.usual_tags().get(words[end - 1]) in ("VBG", "VBN"):
        end -= 1
    return words[:end]


def checksum(kind: str, word: str) -> str:
    return hashlib.sha256(f"{kind} {word}".encode(errors="replace")).hexdigest()[:8]


def _is(kind: str, words: list[str]) -> bool:
    return any(checksum(kind, form) in _stored() for form in _forms(words))


def _forms(words: list[str]) -> set[str]:
    """As written, and in the singular."""
    if not words or len(name := "_".join(words)) > LONGEST_NAME:
        return set()
    place = len(to_head(words)) - 1
    head = words[place]
    singulars = {morphology.singulars(head)[0], re.sub("men$", "man", head)}
    if head not in morphology.usual_tags() or morphology.usual_tags()[head].endswith("S"):
        singulars.add(head.removesuffix("s"))
    return {name, *("_".join([*words[:place], form, *words[place + 1 :]]) for form in singulars)}


@cache
def _stored() -> frozenset[str]:
    return frozenset(FILE.read_text("utf-8").split())
