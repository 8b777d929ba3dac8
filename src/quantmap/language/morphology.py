"""English morphology, from LemmInflect's dictionary and the Brill lexicon in TextBlob."""

import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, Literal

Forms = dict[str, tuple[str, ...]]
_CLASSES = {"NNS": "NOUN", "VBZ": "VERB"}
SHORTEST_PART = 3
# A compound inflects as its head does, and the dictionary lacks most: aardwolves, woodlice.
_IRREGULAR = {f"{stem}f": f"{stem}ves" for stem in ("wol", "cal", "hal", "lea", "loa", "shel")}
_IRREGULAR |= {"knife": "knives", "wife": "wives", "mouse": "mice", "louse": "lice"}
_IRREGULAR |= {"tooth": "teeth", "deer": "deer", "sheep": "sheep", "kox": "koxen"}
# The dictionary lists these plurals as words of their own.
_SINGULARS = {"oxen": "ox", "humans": "human"}


@cache
def _lemminflect() -> Any:
    """Importing it would also import spaCy, if that is installed, which takes a second or more."""
    sys.meta_path.insert(0, _WithoutSpacy)
    try:
        import lemminflect
    finally:
        sys.meta_path.remove(_WithoutSpacy)
    return lemminflect


class _WithoutSpacy:
    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "spacy":
            raise ImportError(name)


@cache
def usual_tags() -> dict[str, str]:
    """Each word form's most frequent Penn tag."""
    # Read as data: importing TextBlob loads all of NLTK, which takes seconds.
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    rows = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    # The lexicon's news text has `lay` most often as the past of `lie`.
    return {row[0]: row[1] for row in rows if len(row) > 1 and row[0] != ";;;"} | {"lay": "VB"}


@lru_cache(maxsize=20_000)
def lemmas(word: str) -> Forms:
    """The dictionary's lemmas of a lower-case word, by universal tag. Empty if it is unknown."""
    return dict(_lemminflect().getAllLemmas(word))


@lru_cache(maxsize=20_000)
def inflect(lemma: str, tag: Literal["NNS", "VBZ"]) -> str:
    """A noun's plural or a verb's third person, by rule if the dictionary lacks it."""
    if tag == "NNS" and (end := _irregular_end(lemma, _IRREGULAR)):
        return lemma.removesuffix(end) + _IRREGULAR[end]
    known = _lemminflect().getAllInflections(lemma)
    rules = known if tag in known else _lemminflect().getAllInflectionsOOV(lemma, _CLASSES[tag])
    return str(rules.get(tag, (lemma,))[0])


def _irregular_end(word: str, ends: Iterable[str]) -> str | None:
    found = (end for end in ends if word.endswith(end) and len(word) - len(end) >= SHORTEST_PART)
    return next(found, None)


@lru_cache(maxsize=20_000)
def singulars(noun: str) -> tuple[str, ...]:
    """What `noun` may be the plural of, the likeliest first; or itself."""
    if noun in _SINGULARS:
        return (_SINGULARS[noun],)
    if known := lemmas(noun).get("NOUN"):
        # `leaves` is more likely a form of `leaf` than of `leave`, which is usually a verb.
        return tuple(sorted(known, key=lambda lemma: usual_tags().get(lemma, "NN")[0] != "N"))
    if end := _irregular_end(noun, _IRREGULAR.values()):
        return (noun.removesuffix(end) + next(k for k in _IRREGULAR if _IRREGULAR[k] == end),)
    if noun.endswith("s") and noun.isascii():
        return tuple(_lemminflect().getAllLemmasOOV(noun, "NOUN")["NOUN"])
    return (noun,)


def compound_head(word: str) -> str | None:
    """`jay` for `bluejay`: the longest final noun that follows a noun or an adjective."""
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        modifier, head = word[:cut], word[cut:]
        if "NOUN" in lemmas(head) and lemmas(modifier).keys() & {"NOUN", "ADJ"}:
            return head
    return None
