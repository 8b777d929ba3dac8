"""Which of WordNet's senses a word is taken in."""

from functools import cache, lru_cache
from typing import NamedTuple

from quantmap.english.lexicon import CONCRETE, Lexicon, load_lexicon
from quantmap.english.norms import labelled_senses
from quantmap.language.lookup import HEAD, candidates
from quantmap.language.names import as_phrase, normalise, split_sense

# How likely a sense is to be meant falls as 1 / its rank. These multiply that.
CONCRETE_ODDS = 4.0
OWN_NAME_ODDS = 2.0  # where the word is the sense's main name
MOST_SENSES = 4  # of a word without labels
PRODUCE_ODDS = 3.0  # a kumquat is the fruit, though WordNet lists the tree first
PRODUCE = {"edible fruit", "vegetable", "edible nut"}


class Found(NamedTuple):
    sense: str
    is_head: bool  # WordNet lacks the compound, and this is its head's sense: `owl` for `toy owl`


@lru_cache(maxsize=10_000)
def find_sense(concept: str) -> Found | None:
    """The labelled sense if there is one. A tag chooses another: `crane_(bird)`."""
    lexicon, labelled = load_lexicon(), labelled_senses()
    tag = as_phrase(split_sense(concept)[1])
    for word, rule in _spellings(concept):
        if word in labelled and (word == concept or not tag):
            return Found(labelled[word], rule == HEAD)
        senses = [sense for sense in lexicon.senses(word) if not tag or _fits(lexicon, sense, tag)]
        # A sense that was labelled under a tag is not what the bare word usually means.
        senses = [s for s in senses if tag or (word, s) not in _tagged_senses()] or senses
        if senses:
            return Found(likeliest(lexicon, word, senses), rule == HEAD)
    return find_sense(split_sense(concept)[0]) if tag else None


def further_senses(word: str) -> list[str]:
    """WordNet's other concrete senses of an unlabelled word, each tagged with what it is a kind of."""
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
    """What the concept is a kind of, and its definition: `wild ox: large long-haired...`."""
    if not (found := find_sense(concept)):
        return None
    lexicon = load_lexicon()
    synset = lexicon[found.sense]
    return f"{', '.join(lexicon[kind].name for kind in synset.hypernyms)}: {synset.definition}"


def _spellings(concept: str) -> list[tuple[str, str]]:
    """WordNet has `T-shirt` and `pajama`. A compound's head comes last."""
    names = dict.fromkeys([concept, concept.replace("-", "_"), concept.removesuffix("s")])
    found = [pair for name in names for pair in candidates(name)]
    return sorted(found, key=lambda pair: pair[1] == HEAD)


@cache
def _tagged_senses() -> set[tuple[str, str]]:
    return {(split_sense(c)[0], sense) for c, sense in labelled_senses().items() if "(" in c}


def likeliest(lexicon: Lexicon, word: str, senses: list[str]) -> str:
    def odds(rank: int) -> float:
        synset = lexicon[senses[rank]]
        found = (CONCRETE_ODDS if synset.field in CONCRETE else 1) / (1 + rank)
        found *= OWN_NAME_ODDS if synset.name == as_phrase(word) else 1
        kinds = {lexicon[ancestor].name for ancestor in lexicon.ancestors(senses[rank])}
        found *= PRODUCE_ODDS if kinds & PRODUCE else 1
        return found / (100 if synset.is_instance else 1)

    return senses[max(range(len(senses)), key=odds)]


def _fits(lexicon: Lexicon, sense: str, tag: str) -> bool:
    synset = lexicon[sense]
    names = {lexicon[ancestor].name.lower() for ancestor in lexicon.ancestors(sense)}
    return tag == synset.field or tag in names or f" {tag} " in f" {synset.definition.lower()} "
