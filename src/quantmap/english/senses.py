"""Which of WordNet's senses a word is taken in."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from quantmap.english.lexicon import CONCRETE, load_lexicon, word_key
from quantmap.english.norms import FOLDER, labelled_senses
from quantmap.language import morphology
from quantmap.language.names import LONGEST_NAME, PREPOSITIONS, as_phrase, normalise, split_sense

USUAL = FOLDER / "usual.tsv"
MOST_SENSES = 4  # of a word without labels
# How likely a sense is to be meant falls as 1 / its rank. These multiply that.
FIELD_ODDS = dict.fromkeys(("animal", "artifact", "food", "plant"), 2.5)
FIELD_ODDS |= dict.fromkeys(("body", "object", "substance"), 1.5)
OWN_NAME_ODDS = 2.0  # where the word is the sense's main name
FAMILY_ODDS = 1.5  # where WordNet lists kinds of it, as it does of familiar things
PROPER_ODDS = 0.01  # for one named thing
SELF_REFERENCE_ODDS = 0.5  # where the definition leans on another sense: `as much as a cup holds`
PRODUCT_ODDS = 0.1  # for an animal's flesh or fur, a tree's wood, and the plant behind a crop
# What a word for an animal or a plant also names, by the kind's main name.
_PRODUCTS = {
    "animal": {"meat", "fish", "seafood", "animal skin", "fur", "fur coat", "fabric"},
    "plant": {"wood"},
}
_CROPS = {"edible fruit", "vegetable", "edible nut", "flavorer"}


class Found(NamedTuple):
    sense: str
    is_head: bool  # WordNet lacks the compound, and this is its head's sense: `owl` for `toy owl`


@lru_cache(maxsize=20_000)
def find_sense(concept: str) -> Found | None:
    """The labelled sense if there is one, or else the usual one. A tag chooses: `crane_(bird)`."""
    labelled = labelled_senses()
    if concept in labelled:
        return Found(labelled[concept], False)
    name, tag = split_sense(concept)
    for word, is_head in _spellings(name):
        if sense := _tagged(word, tag) if tag else _usual(word):
            return Found(sense, is_head)
    return find_sense(name) if tag else None


def further_senses(word: str) -> list[str]:
    """An unlabelled word's other concrete senses, each tagged with what it is a kind of."""
    if word in labelled_senses() or not (usual := find_sense(word)) or usual.is_head:
        return []
    lexicon, found = load_lexicon(), []
    for sense in lexicon.senses(word)[: 2 * MOST_SENSES]:
        synset = lexicon[sense]
        if sense != usual.sense and synset.field in CONCRETE and not synset.is_instance:
            names = (f"{word}_({normalise(lexicon[kind].name)})" for kind in synset.hypernyms)
            found += [name for name in names if find_sense(name) == (sense, False)][:1]
    return found[: MOST_SENSES - 1]


def gloss(concept: str) -> str | None:
    """What the concept is a kind of, and its definition: `ox: large long-haired wild ox...`."""
    if not (found := find_sense(concept)):
        return None
    lexicon = load_lexicon()
    synset = lexicon[found.sense]
    return f"{', '.join(lexicon[kind].name for kind in synset.hypernyms)}: {synset.definition}"


@cache
def usual_senses() -> dict[str, str]:
    """Model-labelled, for familiar nouns with several senses."""
    _, *rows = (row for row in USUAL.read_text("utf-8").splitlines() if not row.startswith("#"))
    return dict(row.split("\t") for row in rows)


def likeliest(word: str, senses: list[str]) -> str:
    """By rule. WordNet's order says little, as it has counted the uses of few senses."""
    lexicon = load_lexicon()
    fields = {lexicon[sense].field for sense in senses}
    kinds = {sense: kind_names(sense) for sense in senses}
    is_crop = any(kinds[sense] & _CROPS for sense in senses)
    products = {name for field in fields for name in _PRODUCTS.get(field, ())}

    def odds(rank: int) -> float:
        synset, names = lexicon[senses[rank]], kinds[senses[rank]]
        gives_way = is_crop if "vascular plant" in names else bool(names & products)
        found = FIELD_ODDS.get(synset.field, 1) / (1 + rank)
        found *= OWN_NAME_ODDS if word_key(synset.name) == word else 1
        found *= FAMILY_ODDS if synset.size > 1 else 1
        found *= PROPER_ODDS if synset.is_instance else 1
        found *= SELF_REFERENCE_ODDS if mentions(synset.definition, as_phrase(word)) else 1
        return found * (PRODUCT_ODDS if gives_way and synset.field != "animal" else 1)

    return senses[max(range(len(senses)), key=odds)]


def kind_names(sense: str) -> set[str]:
    """The main names of the sense and of all that it is a kind of."""
    lexicon = load_lexicon()
    return {lexicon[ancestor].name for ancestor in lexicon.ancestors(sense)}


def _usual(word: str) -> str | None:
    return labelled_senses().get(word) or usual_senses().get(word) or by_rules(word)


def by_rules(word: str) -> str | None:
    senses = load_lexicon().senses(word)
    # A sense that was labelled under a tag is not what the bare word usually means.
    senses = [sense for sense in senses if (word, sense) not in _tagged_senses()] or senses
    return likeliest(word, senses) if senses else None


def _tagged(word: str, tag: str) -> str | None:
    if found := labelled_senses().get(f"{word}_({tag})"):
        return found
    lexicon, tag = load_lexicon(), as_phrase(tag)
    senses = lexicon.senses(word)
    fitting = [
        sense
        for sense in senses
        if tag == lexicon[sense].field or tag in map(str.lower, kind_names(sense))
    ] or [sense for sense in senses if mentions(lexicon[sense].definition, tag)]
    if not fitting:
        return None
    return usual if (usual := _usual(word)) in fitting else likeliest(word, fitting)


def mentions(definition: str, phrase: str) -> bool:
    return bool(re.search(rf"\b{re.escape(phrase)}s?\b", definition.lower()))


@cache
def _tagged_senses() -> set[tuple[str, str]]:
    return {(split_sense(c)[0], sense) for c, sense in labelled_senses().items() if "(" in c}


def _spellings(name: str) -> Iterator[tuple[str, bool]]:
    """What to look up in turn, and whether that is only the head of the name."""
    if len(name) > LONGEST_NAME:
        return
    words = word_key(name).split("_")
    yield from ((form, False) for form in _forms(words))
    # The head ends the name, or comes before its preposition: `men from Africa`.
    end = next((i for i, word in enumerate(words[:-1]) if i and word in PREPOSITIONS), len(words))
    for start in range(end == len(words), end):
        yield from ((form, True) for form in _forms(words[start:end]))
    if head := morphology.compound_head(words[end - 1]):
        yield from ((form, True) for form in _forms([head]))


def _forms(words: list[str]) -> Iterator[str]:
    """As written, since `spectacles` is a noun of its own; then in the singular."""
    lexicon, name = load_lexicon(), "_".join(words)
    if not _is_mere_plural(name):
        yield from (name, "-".join(words), "".join(words))
    yield from lexicon.singulars(name)
    # The last word inflects, or one before a preposition: `jacks-in-the-box`.
    for place in (len(words) - 1, *(i for i, word in enumerate(words[1:]) if word in PREPOSITIONS)):
        word = words[place]
        for form in (*lexicon.singulars(word), *morphology.singulars(word), word.removesuffix("s")):
            singular = [*words[:place], form, *words[place + 1 :]]
            yield from (joint.join(singular) for joint in ("_", "-", ""))
    yield name
    if words[1:]:  # WordNet has some compounds only in the plural: `french fries`
        yield "_".join([*words[:-1], morphology.inflect(words[-1], "NNS")])


def _is_mere_plural(name: str) -> bool:
    """WordNet's `men`, `wings` and `Brooks` are not what those words usually mean."""
    if name in labelled_senses() or name in usual_senses():
        return False
    lexicon = load_lexicon()
    stems = [*lexicon.singulars(name), *morphology.singulars(name)[:1]]
    if not any(stem != name and lexicon.senses(stem) for stem in stems):
        return False
    own = (lexicon[sense] for sense in lexicon.senses(name))
    return not any(synset.field in CONCRETE and not synset.is_instance for synset in own)
