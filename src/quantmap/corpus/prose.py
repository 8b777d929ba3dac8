"""Running text to content words: tokens and sentences, and then each token's entry in the lexicon."""

import numpy as np
import pyarrow as pa
from numba import njit

from quantmap.corpus.blocks import NEWLINE, PADDING, Parsed
from quantmap.corpus.buffers import scratch
from quantmap.corpus.entries import entries_for
from quantmap.corpus.interning import Spans, intern
from quantmap.corpus.simd import unsigned
from quantmap.corpus.tagger import CUES, Cue
from quantmap.corpus.tokens import tokenise

_START = Cue.START


def parse_prose(lines: list[bytes | memoryview], proper_nouns: bool) -> Parsed:
    """They are UTF-8, and each may be many lines."""
    data = _joined([*lines, b"\n" * PADDING])
    spans = Spans.with_room(2 * len(data))  # `A!` is a word, a pause and an end
    tokens = intern(data, spans, tokenise(data, len(data) - PADDING, *spans))
    if not len(tokens):
        return Parsed(tokens, 0)
    entries, words = entries_for(tokens.dictionary, proper_nouns)
    ids, used = scratch(len(tokens) + 1, np.int32), np.zeros(len(words) + 1, bool)
    size, total = _read(tokens.indices.to_numpy(), entries, ids, used)
    places = np.cumsum(used := used[1:], dtype=np.int32) - 1
    return Parsed(
        pa.DictionaryArray.from_arrays(places.take(ids[:size]), words.filter(used), safe=False),
        total,
    )


def _joined(lines: list[bytes | memoryview]) -> np.ndarray:
    """Not by `join`, whose fresh pages hold up every thread."""
    data = scratch(sum(map(len, lines)) + len(lines), np.uint8)
    view, end = data.data, 0
    for line in lines:
        view[end : (end := end + len(line))] = line
        view[end], end = NEWLINE, end + 1
    return data[:-1]


@njit(nogil=True, cache=True)
def _read(
    tokens: np.ndarray, entries: np.ndarray, ids: np.ndarray, used: np.ndarray
) -> tuple[int, int]:
    """Write each token's word after the cue of the one before. Returns how many, and of how many words."""
    size, total, cue = 0, 0, _START
    for token in tokens:
        entry = entries[unsigned(token)]
        ids[unsigned(size)] = word = entry[unsigned(cue)]
        used[unsigned(word + 1)] = True
        size, cue, total = size + (word >= 0), entry[CUES], total + entry[CUES + 1]
    return size, total
