"""English morphology, from LemmInflect's dictionary and the Brill lexicon in TextBlob."""

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Literal

import lemminflect

Forms = dict[str, tuple[str, ...]]
_CLASSES = {"NNS": "NOUN", "VBZ": "VERB"}
SHORTEST_PART = 3
# A compound inflects as its head does, and the dictionary lacks most: aardwolves, woodlice.
_IRREGULAR = {f"{stem}f": f"{stem}ves" for stem in ("wol", "cal", "hal", "lea", "loa", "shel")}
_IRREGULAR |= {"knife": "knives", "wife": "wives", "mouse": "mice", "louse": "lice"}
_IRREGULAR |= {"tooth": "teeth", "deer": "deer", "sheep": "sheep", "kox": "koxen"}


@cache
def usual_tags() -> dict[str, str]:
    """Each word form's most frequent Penn tag."""
    # Read as data: importing TextBlob loads all of NLTK, which takes seconds.
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    rows = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    # The lexicon's news text has `lay` most often as the past of `lie`.
    return {row[0]: row[1] for row in rows if len(row) > 1 and row[0] != ";;;"} | {"lay": "VB"}


@lru_cache(maxsize=64)  # the tagger asks about a word several times running
def lemmas(word: str) -> Forms:
    """The dictionary's lemmas of a lower-case word, by universal tag. Empty if it is unknown."""
    return dict(lemminflect.getAllLemmas(word))


def inflect(lemma: str, tag: Literal["NNS", "VBZ"]) -> str:
    """A noun's plural or a verb's third person, by rule if the dictionary lacks it."""
    if tag == "NNS" and (end := _irregular_end(lemma, _IRREGULAR)):
        return lemma.removesuffix(end) + _IRREGULAR[end]
    known = lemminflect.getAllInflections(lemma)
    rules = known if tag in known else lemminflect.getAllInflectionsOOV(lemma, _CLASSES[tag])
    return str(rules.get(tag, (lemma,))[0])


def _irregular_end(word: str, ends: Iterable[str]) -> str | None:
    found = (end for end in ends if word.endswith(end) and len(word) - len(end) >= SHORTEST_PART)
    return next(found, None)


def singulars(noun: str) -> tuple[str, ...]:
    """What `noun` may be the plural of, the likeliest first; or itself."""
    if known := lemmas(noun).get("NOUN"):
        # `leaves` is more likely a form of `leaf` than of `leave`, which is usually a verb.
        return tuple(sorted(known, key=lambda lemma: usual_tags().get(lemma, "NN")[0] != "N"))
    if end := _irregular_end(noun, _IRREGULAR.values()):
        return (noun.removesuffix(end) + next(k for k in _IRREGULAR if _IRREGULAR[k] == end),)
    if noun.endswith("s") and noun.isascii():
        return tuple(lemminflect.getAllLemmasOOV(noun, "NOUN")["NOUN"])
    return (noun,)


def compound_head(word: str) -> str | None:
    """`jay` for `bluejay`: the longest final noun that follows a noun or an adjective."""
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        modifier, head = word[:cut], word[cut:]
        if "NOUN" in lemmas(head) and lemmas(modifier).keys() & {"NOUN", "ADJ"}:
            return head
    return None
