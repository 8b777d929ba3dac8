"""The function words of English, and those that put a sentence beyond one simple statement."""

import re
import unicodedata

from quantmap.core.errors import QuantmapError
from quantmap.language import morphology

Words = tuple[str, ...]

ARTICLES = ("a", "an", "the")
BE = ("is", "are", "be")
MODALS = ("may", "might", "must", "should", "could", "would", "shall", "ought")
PAST_AUXILIARIES = ("was", "were", "had", "did")
AUXILIARIES = frozenset(("is", "are", "do", "does", "has", "have", "can", "will"))
LINKS = frozenset(
    """
    about above across after against along among around as at before behind below beside between by
    during for from in inside into like near of off on onto outside over than through to towards
    under with within without
    """.split()
)
# Why a sentence is not read. Each completes "12 sentences ...".
NO_STATEMENT, TOO_LONG = "not a statement with a subject", "too long to read"
PAST, PARTICULAR = "about an event or the past", "about a particular thing"
SECOND_NEGATION, SECOND_CLAUSE = "with a second or embedded negation", "with a second clause"
COMPARISON, COMPOUND = "with a comparison of quantity", "with a conjunction"
SECOND_QUANTIFIER = "with a second quantifier"
RELATIVE, LIST = "with a relative or reported clause", "with a list, an aside or a second clause"
_BEYOND = {
    word: reason
    for reason, words in {
        COMPOUND: "and or but nor neither either both & plus and/or",
        RELATIVE: "that which who whom whose where what whatever how why",
        "with a condition": "if unless when whenever whether while until provided providing",
        "with an exception or a restriction": "only except excluding solely exclusively merely",
        SECOND_CLAUSE: "because although though whereas since i we he she they",
        SECOND_NEGATION: "not no never none nothing nobody nowhere hardly scarcely barely",
        "with a hedge or a modal verb": f"{' '.join(MODALS)} maybe perhaps probably possibly "
        "allegedly supposedly reportedly apparently seemingly presumably wrongly falsely",
        PAST: f"{' '.join(PAST_AUXILIARIES)} anymore formerly ago yesterday",
        LIST: ", ; : ( ) — – - -- /",
    }.items()
    for word in words.split()
}
_PHRASES = {
    r"no longer|any longer|any more$": "about a change over time",
    r"as long as|in case|as soon as": "with a condition",
    r"(?:apart|aside) from|(?:other|rather) than|instead of": "with an exception or a restriction",
    r"^(?:more|less|fewer)|(?:more|less|fewer) than|fewer|at (?:least|most)": COMPARISON,
    r"(?:more|less)(?= \w+[^su]s than)|as (?:many|much|often)": COMPARISON,
}
_PHRASE = re.compile("|".join(rf"(?<!\S)({pattern})(?!\S)" for pattern in _PHRASES))
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"}
_CONTRACTIONS |= {"'ll": " will", "'d": " would", "'re": " are", "'ve": " have", "'m": " am"}
_CONTRACTION = re.compile(rf"(?:{'|'.join(_CONTRACTIONS)})\b")
_WORD = re.compile(r"(?:[^\s,;:()—]|(?<=\d)[,:](?=\d))+|\S")


class Unreadable(QuantmapError):
    """Why a sentence is not read, and the words that show it."""

    def __init__(self, reason: str, words: str = "") -> None:
        super().__init__(f"it is {'one ' * reason.startswith('with')}{reason}")
        self.reason, self.words = reason, words


def words_of(text: str) -> Words:
    """In lower case, with contractions spelt out, and commas and brackets as words."""
    text = unicodedata.normalize("NFC", text).lower().replace("’", "'").replace("_", " ")
    return tuple(_WORD.findall(_CONTRACTION.sub(lambda found: _CONTRACTIONS[found[0]], text)))


def joined(words: Words) -> str:
    return "_".join(words).replace("(_", "(").replace("_)", ")").replace("_,", ",")


def refuse_beyond(words: Words) -> None:
    """What these words mean cannot be had from one share, and leaving them out would misread."""
    if found := _PHRASE.search(" ".join(words)):
        raise Unreadable(list(_PHRASES.values())[(found.lastindex or 1) - 1], found[0])
    if beyond := [w for at, w in enumerate(words) if w in _BEYOND and not _is_noun(words, at)]:
        word = min(beyond, key=lambda word: (not word.isalpha(), word == "not"))
        raise Unreadable(_BEYOND[word], word)


def _is_noun(words: Words, at: int) -> bool:
    """A modal between a preposition and another, or the end: "from May to July"."""
    beside = (*words[max(0, at - 1) : at], *words[at + 1 : at + 2])
    return at > 0 and words[at] in MODALS and LINKS.issuperset(beside)


def is_function_word(word: str) -> bool:
    return word in _BEYOND or word in LINKS or word in ARTICLES


def tag(word: str) -> str:
    """The word's usual Penn tag, or "" if it has none."""
    return morphology.usual_tags().get(word, "")


def is_base_verb(word: str) -> bool:
    """`found` and `ground` are verbs of their own, but far more often the past of another."""
    verbs = morphology.lemmas(word).get("VERB", ())
    return word in verbs and (len(verbs) == 1 or tag(word) not in ("VBD", "VBN"))
