"""What a modifier says of itself: striped things have stripes, and flightless ones do not fly."""

import re
from collections.abc import Iterator
from functools import lru_cache

from quantmap.english.lexicon import load_lexicon, word_key
from quantmap.english.senses import find_sense, kind_names
from quantmap.language import morphology
from quantmap.language.rewording import wording_key
from quantmap.quantifiers.scale import ALL, NO

# A noun of these kinds says what a thing is made of. Others say what it is for: `milk bottle`.
_MATERIALS = {"metallic element", "alloy", "wood", "fabric", "plastic", "leather", "glass", "paper"}
# English makes a verb of a part to mean taking it off, so these do not say that the part is there.
_STRIPPED = "boned cored gutted hulled husked peeled pitted scaled seeded shelled skinned stoned"


def by_modifier(modifier: str, feature: str) -> int | None:
    """ALL where the modifier says the feature, and NO where it denies it."""
    if re.match("(is_)?an?_", feature):  # an orange cat is not an orange
        return None
    return claims(word_key(modifier)).get(wording_key(feature))


@lru_cache(maxsize=10_000)
def claims(modifier: str) -> dict[str, int]:
    """Each feature's `wording_key`, with ALL or NO."""
    denied = {wording_key(feature): NO for feature in _denied(modifier)}
    return denied | {wording_key(feature): ALL for feature in _affirmed(modifier)}


def _affirmed(modifier: str) -> Iterator[str]:
    if found := re.fullmatch("with_(?!no_)(.+)", modifier):
        yield f"has_{found[1]}"
    if load_lexicon().is_adjective(modifier) or re.search("(ed|ing|less|_free)$", modifier):
        yield f"is_{modifier}"
    if modifier.endswith("ing"):
        yield from _doing(
            *(v for v in morphology.lemmas(modifier).get("VERB", ()) if v != modifier)
        )
    start, joint, last = modifier.rpartition("_")
    if last.endswith("ed") and modifier not in _STRIPPED.split():
        for part in _stems(last, "ed"):
            yield f"has_{start}{joint}{part}"  # `long-haired`
            if morphology.usual_tags().get(start) in ("JJ", "CD"):
                yield f"has_{part}"
    for material in filter(_is_material, (modifier, *_stems(modifier, "en"))):
        yield from (f"made_of_{material}", f"is_{material}")


def _denied(modifier: str) -> Iterator[str]:
    lexicon = load_lexicon()
    if found := re.fullmatch("(?:without|with_no)_(.+)|(.+?)_?(?:less|_free)", modifier):
        lacking = (found[1] or found[2]).removesuffix("_")
        yield from (f"has_{lacking}", f"contains_{lacking}")
        # The verb may hang on a synonym: `flight` is `flying`, which comes from `fly`.
        synonyms = (word for sense in lexicon.senses(lacking) for word in lexicon[sense].members)
        nouns = (lacking, *(w for w in synonyms if w.endswith("ing") and w[:2] == lacking[:2]))
        links = (link for noun in nouns for link in lexicon.links(noun, "derivation"))
        yield from _doing(*(_word(link) for link in links if "%2" in link))
    if found := re.fullmatch("(?:non|not|un)_?(.{3,})", modifier):
        yield from _affirmed(found[1])
    for opposite in map(_word, lexicon.links(modifier, "antonym")):
        yield f"is_{opposite}"


def _doing(*verbs: str) -> list[str]:
    return [morphology.inflect(verb, "VBZ") for verb in verbs]


def _word(sense_key: str) -> str:
    return sense_key.partition("%")[0]


def _stems(word: str, ending: str) -> list[str]:
    """The nouns that it may be made from: `stripe` for `striped`, and `spot` for `spotted`."""
    if not word.endswith(ending) or len(stem := word.removesuffix(ending)) < 3:
        return []
    undoubled = [stem[:-1]] * (stem[-1] == stem[-2])
    return [noun for noun in (f"{stem}e", stem, *undoubled) if load_lexicon().senses(noun)][:2]


def _is_material(noun: str) -> bool:
    """Not one that is also a colour: a silver fox is not made of silver."""
    if not (found := find_sense(noun)) or found.is_head:
        return False
    lexicon = load_lexicon()
    kinds = set().union(*map(kind_names, (found.sense, *lexicon.senses(noun)[:1])))
    is_colour = any("color" in kind_names(sense) for sense in lexicon.senses(noun))
    return bool(kinds & _MATERIALS) and not is_colour
