"""Running text to content words: sentences from sentencex, then tokens, then the tagger."""

import re
from array import array
from collections.abc import Iterable
from functools import cache
from itertools import chain, repeat

import numpy as np
import pyarrow as pa
import sentencex
from numba import njit

from quantmap.corpus.blocks import END, NEWLINE, PADDING, Parsed
from quantmap.corpus.interning import Spans, intern
from quantmap.corpus.simd import unsigned
from quantmap.corpus.tagger import CUES, Cue, Entry, look_up

# The splitter's time grows faster than a paragraph's length, so it gets this much at once.
PIECE_CHARACTERS = 10_000
MOST_REMEMBERED = 1_000_000  # distinct tokens, which keeps memory flat
_BOUNDARY = Entry((END,) * CUES, Cue.START, is_word=False)
_APOSTROPHES = re.compile("[\u2018\u2019\u02bc\u00b4]")
APOSTROPHE, HYPHEN = b"'-"
_MARK_WIDTHS = np.array(
    [byte < 128 and not (chr(byte).isalnum() or chr(byte) == "_") for byte in range(256)], np.uint8
)
# By first byte: the no-break space and its neighbours; dashes, quotes and symbols; emoji.
_MARK_WIDTHS[[0xC2, 0xE2, 0xF0]] = 2, 3, 4
_PAUSE = np.array([chr(byte) in ",.;:!?)" for byte in range(256)])


def parse_prose(texts: Iterable[str], proper_nouns: bool) -> Parsed:
    """No sentence runs past the end of a line."""
    paragraphs = chain.from_iterable(map(str.splitlines, texts))
    # As bytes: one wide character would make a joined string four times the size.
    lines = [_encode("\n".join(_split(paragraph))) for paragraph in paragraphs if paragraph]
    data = np.frombuffer(b"\n".join([*lines, b"\n" * PADDING]), np.uint8)
    spans = Spans.with_room(len(data))
    tokens = intern(data, spans, _tokenise(data, len(data) - PADDING, *spans))
    if not len(tokens):
        return Parsed(tokens, 0)

    lexicon, ids = _lexicon(proper_nouns), tokens.indices.to_numpy()
    entries = lexicon.entries(tokens.dictionary.to_numpy(zero_copy_only=False))
    # Rolling gives the first token the cue of the END that closes the block.
    cues = np.roll(entries[:, CUES].take(ids), 1)
    words = entries[:, :CUES].ravel().take(ids * CUES + cues)
    encoded = pa.array(words[words >= 0]).dictionary_encode()
    spelt = pa.array([lexicon.words[word] for word in encoded.dictionary.to_numpy().tolist()])
    total = int(entries[:, CUES + 1].take(ids).sum())
    return Parsed(pa.DictionaryArray.from_arrays(encoded.indices, spelt), total)


class _Lexicon:
    """The tagger's entries as rows of integers, so that it is asked once for each token."""

    def __init__(self, proper_nouns: bool) -> None:
        self._proper_nouns = proper_nouns
        self._forget()

    def entries(self, tokens: np.ndarray) -> np.ndarray:
        """For each: its word after each cue (or -1), its own cue, and whether it is a word."""
        if len(self._rows) > MOST_REMEMBERED:
            self._forget()
        rows = np.fromiter(map(self._rows.get, tokens, repeat(-1)), np.int32, len(tokens))
        new = tokens[rows < 0].tolist()
        rows[rows < 0] = numbers = range(len(self._rows), len(self._rows) + len(new))
        for token in new:
            readings, cue, is_word = look_up(token, self._proper_nouns) if token else _BOUNDARY
            for word in readings:
                if word is not None and word not in self._ids:
                    self._ids[word] = len(self.words)
                    self.words.append(word)
            self._table.extend((*map(self._ids.__getitem__, readings), cue, is_word))
        self._rows.update(zip(new, numbers, strict=True))
        return np.frombuffer(self._table, np.int32).reshape(-1, CUES + 2)[rows]

    def _forget(self) -> None:
        self.words: list[str] = []
        self._ids: dict[str | None, int] = {None: -1}
        self._rows: dict[str, int] = {}
        self._table = array("i")


_lexicon = cache(_Lexicon)


def _encode(text: str) -> bytes:
    """With straight apostrophes, no soft hyphens, and an end after an `etc.` that closes a sentence."""
    if "etc. " in text:
        text = re.sub(r"\betc\. +(?=[A-Z])", "etc.\n", text)
    if not text.isascii():
        text = _APOSTROPHES.sub("'", text).replace("\u00ad", "")
    return text.encode()


def _split(paragraph: str) -> list[str]:
    sentences: list[str] = []
    start = 0
    while len(paragraph) - start > PIECE_CHARACTERS:
        limit = start + PIECE_CHARACTERS
        *whole, _ = sentencex.segment("en", paragraph[start:limit]) or [""]
        # Where none ends, it is carried on to its full stop, to be judged by its length.
        whole = whole or [paragraph[start : paragraph.find(". ", limit) + 1 or len(paragraph)]]
        sentences += whole
        start += sum(map(len, whole))
    return [*sentences, *sentencex.segment("en", paragraph[start:])]


@njit(inline="always")
def _mark_width(byte: int, following: int) -> int:
    """The bytes in the punctuation mark or space that starts so; 0 for a letter or digit."""
    return 3 if byte == 0xE3 and following == 0x80 else _MARK_WIDTHS[byte]


@njit(nogil=True, cache=True)
def _tokenise(
    data: np.ndarray, size: int, starts: np.ndarray, stops: np.ndarray, letters: np.ndarray
) -> int:
    """Find the spans of words and pauses, and an empty one after each sentence. Returns how many.

    `data` is UTF-8, with a newline after each sentence, and padded past `size`.
    """
    tokens = position = 0
    in_sentence = False
    while position < size:
        start, byte = position, data[unsigned(position)]
        width = _mark_width(byte, data[unsigned(position + 1)])
        if width == 0:
            while not width:
                position += 1
                byte, following = data[unsigned(position)], data[unsigned(position + 1)]
                width = _mark_width(byte, following)
                if byte == HYPHEN or byte == APOSTROPHE:  # noqa: SIM109
                    width = _mark_width(following, data[position + 2])
            in_sentence = True
        else:
            position += width
            if in_sentence and byte == NEWLINE:
                in_sentence, start = False, position
            elif not (in_sentence and _PAUSE[byte]):
                continue
        token = unsigned(tokens)
        starts[token], stops[token], letters[token] = start, position, 0
        tokens += 1
    return tokens
