"""Numbering the distinct words of a text where they lie, with no copy of each occurrence.

Arrow's `dictionary_encode` gives the same result, but takes twice as long with that copy.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numba import njit

from quantmap.corpus.buffers import as_strings, scratch
from quantmap.corpus.simd import eight_bytes, unsigned

_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing's multiplier
HYPHEN = ord("-")


class Spans(NamedTuple):
    """Word i is text[starts[i] : stops[i]], then a hyphen and letters[i] unless that is 0."""

    starts: np.ndarray
    stops: np.ndarray
    letters: np.ndarray

    @classmethod
    def with_room(cls, words: int) -> "Spans":
        return cls(scratch(words, np.uint32), scratch(words, np.uint32), scratch(words, np.uint8))


def intern(text: np.ndarray, spans: Spans, words: int) -> pa.DictionaryArray:
    """The first `words` of `spans`. At least 16 bytes of `text` must follow the last."""
    ids, keys = scratch(words, np.int32), scratch(4 * words, np.uint64).reshape(-1, 4)
    slots = scratch(2 << words.bit_length(), np.int32)
    slots.fill(-1)
    distinct = _number(text, *spans, slots, keys, ids)
    spelt = as_strings(*_spell(text, *spans, keys[:distinct, 3].astype(np.int64)))
    return pa.DictionaryArray.from_arrays(ids, spelt, safe=False)


@njit(inline="always")
def _first(size: int) -> np.uint64:
    """The mask that keeps `size` bytes of eight."""
    return unsigned(_MASKS[unsigned(max(0, min(size, 8)))])


@njit(nogil=True, cache=True)
def _number(
    text: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    letters: np.ndarray,
    slots: np.ndarray,
    keys: np.ndarray,
    ids: np.ndarray,
) -> int:
    """Fill `ids` through a hash table with linear probing. Returns the number of distinct words.

    A row of `keys` is a word's first 16 bytes, its size and letter, and its first occurrence.
    """
    distinct, last_slot = 0, unsigned(len(slots) - 1)
    for word in range(len(ids)):
        start, size = np.int64(starts[word]), np.int64(stops[word]) - starts[word]
        head = eight_bytes(text, start) & _first(size)
        neck = eight_bytes(text, start + 8) & _first(size - 8)
        shape = unsigned(size << 8 | letters[word])
        mixed = (head * _GOLDEN + neck + shape) * _GOLDEN
        for at in range(16, size, 8):
            more = eight_bytes(text, start + at) & _first(size - at)
            mixed = (mixed ^ mixed >> unsigned(32) ^ more) * _GOLDEN
        slot = (mixed ^ mixed >> unsigned(32)) * _GOLDEN >> unsigned(32) & last_slot
        while slots[slot] >= 0:
            known = unsigned(slots[slot])
            same = (keys[known, 0] == head) & (keys[known, 1] == neck) & (keys[known, 2] == shape)
            for at in range(16, size if same else 0):
                same &= text[start + at] == text[starts[keys[known, 3]] + at]
            if same:
                break
            slot = (slot + unsigned(1)) & last_slot
        else:
            slots[slot] = distinct
            keys[distinct, 0], keys[distinct, 1] = head, neck
            keys[distinct, 2], keys[distinct, 3] = shape, word
            distinct += 1
        ids[word] = slots[slot]
    return distinct


@njit(nogil=True, cache=True)
def _spell(
    text: np.ndarray, starts: np.ndarray, stops: np.ndarray, letters: np.ndarray, words: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The chosen words laid end to end, and their offsets."""
    offsets = np.zeros(len(words) + 1, np.int32)
    for number, word in enumerate(words):
        offsets[number + 1] = offsets[number] + stops[word] - starts[word] + 2 * (letters[word] > 0)
    spelt = np.full(offsets[-1], HYPHEN, np.uint8)
    for number, word in enumerate(words):
        for at in range(np.int64(stops[word]) - starts[word]):
            spelt[offsets[number] + at] = text[starts[word] + at]
        if letters[word]:
            spelt[offsets[number + 1] - 1] = letters[word]
    return spelt, offsets
