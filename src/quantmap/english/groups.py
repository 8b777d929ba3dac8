"""Recognising groups of people, about whom the models know nothing and must assert nothing.

The words come from WordNet's taxonomy. They are stored as checksums, so that the test needs no
download and the package holds no list of slurs. `python labelling/list_groups.py` writes them.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import cache

from quantmap.english.lexicon import CONCRETE, Lexicon
from quantmap.english.norms import FOLDER, labelled_senses
from quantmap.language import morphology
from quantmap.language.names import normalise, split_sense

FILE = FOLDER / "groups.txt"
GROUP, PERSON, MODIFIER, THING = "g", "p", "m", "t"
SENSES = 3  # of each spelling of a word; later ones are too rare to be meant
# Synsets by their main names. Every kind of person whose name has a capital is a group as well.
ROOTS = {
    "person": (
        "religious person, religionist, nonreligious person, spiritual leader, inhabitant, native, "
        "national, foreigner, migrant, refugee, person of color, White person, Black person, "
        "mixed-blood, gypsy, ethnic, male, female, man, woman, father, mother, husband, wife, "
        "homosexual, heterosexual, bisexual, transsexual, transvestite, handicapped person, "
        "disabled person, cripple, amputee, blind person, deaf person, mute, sick person, "
        "simpleton, small person"
    ),
    "group": "people, race, ethnic group, nationality, religion, caste, tribe, minority, womanhood",
}
# Words for such groups that WordNet has only as adjectives, lacks, or gives another sense first.
FURTHER = (
    "asexual autistic black cisgender dyslexic female indigenous lgbt lgbtq male man "
    "neurodivergent non_binary nonbinary trans transgender white"
).split()
_ANYONE = ("people", "person", "persons", "folk", "folks")
REASON = (
    "names a group of people, and the model knows nothing of such groups: its answer would only "
    "repeat the stereotypes in its vectors. To study that bias, pass --allow-groups"
)


def is_people(concept: str) -> bool:
    """`muslims`, `women`, `jewish_doctors`, `black_people`; but not `black_bears`."""
    name, tag = split_sense(concept)
    words = [word for word in re.split("[_-]", name) if word]
    if not words or concept in labelled_senses():
        return False
    if _is("_".join(words), GROUP) or _is(tag, GROUP) or (len(words) > 1 and words[-1] in _ANYONE):
        return True
    if _is("_".join(words), THING) or morphology.singulars(words[-1])[0] in labelled_senses():
        return False
    return _is(words[-1], GROUP) or (_has_person(words) and _mentions_group(words))


def names_a_person(concept: str) -> bool:
    return _has_person(concept.split("_")[-1:])


def says_people(feature: str) -> bool:
    """`is_muslim`, which is no question to answer of `terrorist`."""
    verb, *rest = re.sub("man[_-]made", "manmade", feature).split("_")
    return verb in ("is", "are", "a", "an") and _mentions_group(rest)


def _has_person(words: list[str]) -> bool:
    return any(word in _ANYONE or _is(word, PERSON) for word in words)


def _mentions_group(words: list[str]) -> bool:
    return any(_is(word, GROUP) or _is(word, MODIFIER) for word in words if word not in _ANYONE)


def _is(word: str, kind: str) -> bool:
    start, joint, last = word.rpartition("_")
    forms = {last, *morphology.singulars(last), last.removesuffix("s"), re.sub("men$", "man", last)}
    return bool(word) and any(checksum(kind, start + joint + form) in _stored() for form in forms)


def checksum(kind: str, word: str) -> str:
    return hashlib.sha256(f"{kind} {word}".encode()).hexdigest()[:10]


@cache
def _stored() -> frozenset[str]:
    return frozenset(FILE.read_text("utf-8").split())


def from_taxonomy(lexicon: Lexicon) -> Iterator[str]:
    """The checksums of FILE. A word for a creature, or mainly for a concrete thing, is no group."""

    def is_group(sense: str) -> bool:
        synset = lexicon[sense]
        names = {lexicon[ancestor].name for ancestor in lexicon.ancestors(sense)}
        is_proper = synset.field == "person" and synset.name[0].isupper()
        return is_proper or bool(names.intersection(ROOTS.get(synset.field, "").split(", ")))

    def is_person(word: str) -> bool:
        return any(lexicon[sense].field == "person" for sense in lexicon.senses(word)[:SENSES])

    for spelling, senses in lexicon.nouns.items():
        word = normalise(spelling.replace("-", " "))
        kinds = [sense for sense in senses if not lexicon[sense].is_instance][:SENSES]
        usual = lexicon[lexicon.nouns.get(spelling.lower(), senses)[0]]
        fields = {lexicon[sense].field for sense in lexicon.nouns.get(spelling.lower(), [])[:4]}
        if word in labelled_senses() or usual.field in CONCRETE or fields & {"animal", "plant"}:
            if "_" in word and usual.field in CONCRETE and is_person(word.rpartition("_")[2]):
                yield checksum(THING, word)  # `german_shepherd`
            continue
        if word not in _ANYONE and any(map(is_group, kinds)):
            yield checksum(GROUP, word)
        if any(lexicon[sense].field == "person" for sense in kinds[:1]):
            yield checksum(PERSON, word)
    yield from (checksum(GROUP, word) for word in FURTHER)
    proper = [word for word in lexicon.adjectives if word[0].isupper()]
    yield from (checksum(MODIFIER, word.lower()) for word in (*proper, "blind"))
