"""English morphology, from LemmInflect's dictionary and the Brill lexicon in TextBlob."""

import gzip
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Literal

import lemminflect
from lemminflect import config
from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec
from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec
from lemminflect.codecs.OverridesCodec import OverridesCodec
from lemminflect.core.LexicalUtils import categoryToUPos

Forms = dict[str, tuple[str, ...]]
_CLASSES = {"NNS": "NOUN", "VBZ": "VERB"}
SHORTEST_PART = 3


@cache
def usual_tags() -> dict[str, str]:
    """Each word form's most frequent Penn tag."""
    # Read as data: importing TextBlob loads all of NLTK, which takes seconds.
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    rows = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    return {row[0]: row[1] for row in rows if len(row) > 1 and row[0] != ";;;"}


class _Table:
    """One of LemmInflect's tables, with each line parsed only when its word is asked for.

    Its own look-ups parse the whole table first and deep-copy every answer, which is too slow
    both for one question and for a corpus.
    """

    def __init__(self, table: str, overrides: str, parse: Callable[[str], Forms]) -> None:
        self._parse, self._overrides = parse, OverridesCodec.load(overrides)
        self._lines: dict[str, list[str]] = {}
        for line in gzip.decompress(Path(table).read_bytes()).decode().splitlines():
            self._lines.setdefault(line.partition(",")[0], []).append(line)

    def __getitem__(self, word: str) -> Forms:
        found: Forms = {}
        for line in self._lines.get(word, ()):
            found |= self._parse(line)
        return found | self._overrides[word] if word in self._overrides else found


@cache
def _lemma_table() -> _Table:
    def parse(line: str) -> Forms:
        _, category, forms = LemmaLUCodec.fromString(line)
        return {categoryToUPos(category): forms}

    return _Table(config.lemma_lu_fn, config.lemma_overrides_fn, parse)


@cache
def _inflection_table() -> _Table:
    def parse(line: str) -> Forms:
        return dict(InflectionLUCodec.fromString(line)[2])

    return _Table(config.inflection_lu_fn, config.infl_overrides_fn, parse)


@lru_cache(maxsize=64)  # the tagger asks about a word several times running
def lemmas(word: str) -> Forms:
    """The dictionary's lemmas of a lower-case word, by universal tag. Empty if it is unknown."""
    return _lemma_table()[word]


def inflect(lemma: str, tag: Literal["NNS", "VBZ"]) -> str:
    """A noun's plural or a verb's third person, by rule if the dictionary lacks it."""
    known = _inflection_table()[lemma]
    rules = known if tag in known else lemminflect.getAllInflectionsOOV(lemma, _CLASSES[tag])
    return str(rules.get(tag, (lemma,))[0])


def singulars(noun: str) -> tuple[str, ...]:
    """What `noun` may be the plural of, the likeliest first; or itself."""
    if known := lemmas(noun).get("NOUN"):
        # `leaves` is more likely a form of `leaf` than of `leave`, which is usually a verb.
        return tuple(sorted(known, key=lambda lemma: usual_tags().get(lemma, "NN")[0] != "N"))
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
