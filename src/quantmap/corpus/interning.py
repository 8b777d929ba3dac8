"""Numbering the distinct words of a text where they lie, with no copy of each occurrence.

Arrow's `dictionary_encode` gives the same result, but takes twice as long with that copy.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numba import njit

from quantmap.corpus.buffers import as_arrays, as_strings, scratch
from quantmap.corpus.simd import eight_bytes, prefetch, unsigned

_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing's multiplier
HYPHEN = ord("-")
FIRST_ROOM, RUN, AHEAD = 1 << 18, 32, 8
_NUMBER_BITS, _NUMBER = np.uint64(29), np.uint64((1 << 29) - 1)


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
    ids, distinct, room = (
        scratch(words, np.int32),
        -1,
        min(FIRST_ROOM, 1 << (words // 8).bit_length()),
    )
    while distinct < 0:  # a table that is no larger than it need be stays in the cache
        table, firsts = scratch(6 * room, np.uint64).reshape(-1, 3), scratch(room, np.int64)
        table.fill(0)
        distinct, room = _number(text, *spans, table, firsts, ids), 4 * room
    return pa.DictionaryArray.from_arrays(
        ids, as_strings(*_spell(text, *spans, firsts[:distinct])), safe=False
    )


class Numbering:
    """Of strings, in the order in which they first come. Arrow would hash them all again each time."""

    def __init__(self) -> None:
        self._letters, self._offsets = np.zeros(0, np.uint8), np.zeros(1, np.int32)
        self._slots, self._size = np.zeros(1, np.int32), 0

    def __len__(self) -> int:
        return self._size

    @property
    def strings(self) -> pa.StringArray:
        return as_strings(self._letters, self._offsets[: self._size + 1])

    def add(self, strings: pa.StringArray) -> np.ndarray:
        letters, offsets = as_arrays(strings)
        if (needed := self._offsets[self._size] + len(letters)) > len(self._letters):
            self._letters = np.append(self._letters, np.zeros(needed, np.uint8))
        if 2 * (self._size + len(strings)) >= len(self._slots):
            known, room = self.strings, 2 << (2 * (self._size + len(strings))).bit_length()
            self._letters, self._offsets = (
                np.zeros_like(self._letters),
                np.zeros(room // 2 + 1, np.int32),
            )
            self._slots, self._size = np.zeros(room, np.int32), 0
            self.add(known)
        found = _find(letters, offsets, self._letters, self._offsets, self._slots, self._size)
        self._size = max(self._size, int(found.max(initial=-1)) + 1)
        return found

    def find(self, strings: pa.StringArray) -> np.ndarray:
        """-1 for one that has not been added."""
        return _find(*as_arrays(strings), self._letters, self._offsets, self._slots, -1)


@njit(nogil=True, cache=True)
def _find(
    letters: np.ndarray,
    offsets: np.ndarray,
    known: np.ndarray,
    edges: np.ndarray,
    slots: np.ndarray,
    size: int,
) -> np.ndarray:
    """Each string's number, through `slots`, which hold one more. New ones are numbered from `size`,
    unless that is -1."""
    found, last_slot = np.empty(len(offsets) - 1, np.int32), len(slots) - 1
    for word in range(len(found)):
        mixed = unsigned(0)
        for at in range(offsets[word], offsets[word + 1]):
            mixed = (mixed + letters[at] + unsigned(1)) * _GOLDEN
            mixed ^= mixed >> unsigned(29)
        found[word] = np.int64(mixed >> unsigned(20)) & last_slot
    for word in range(len(found)):
        prefetch(slots, found[min(word + AHEAD, len(found) - 1)])
        slot, start, length = found[word], offsets[word], offsets[word + 1] - offsets[word]
        number = slots[slot] - 1
        while number >= 0:
            same = edges[number + 1] - edges[number] == length
            for at in range(length if same else 0):
                same &= known[edges[number] + at] == letters[start + at]
            if same:
                break
            slot = (slot + 1) & last_slot
            number = slots[slot] - 1
        if number < 0 and size >= 0:
            for at in range(length):
                known[edges[size] + at] = letters[start + at]
            edges[size + 1], slots[slot], number = edges[size] + length, size + 1, size
            size += 1
        found[word] = number
    return found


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
    table: np.ndarray,
    firsts: np.ndarray,
    ids: np.ndarray,
) -> int:
    """Fill `ids` through a hash table with linear probing, and `firsts` with each distinct word's
    first occurrence. Returns how many those are, or -1 if there is no room for them.

    A row of `table` is a word's first 16 bytes; and its size, letter and number plus one.
    """
    distinct, last_slot, flat = 0, unsigned(len(table) - 1), table.reshape(-1)
    ahead = np.empty((RUN, 3), np.uint64)
    for run in range(0, len(ids), RUN):
        # A run's rows are all asked for first, so that none is waited for.
        for word in range(run, min(run + RUN, len(ids))):
            start, size = (
                np.int64(starts[unsigned(word)]),
                np.int64(stops[unsigned(word)]) - starts[unsigned(word)],
            )
            head = eight_bytes(text, start) & _first(size)
            neck = eight_bytes(text, start + 8) & _first(size - 8)
            mixed = (
                head * _GOLDEN + neck + unsigned(size << 8 | letters[unsigned(word)])
            ) * _GOLDEN
            for at in range(16, size, 8):
                more = eight_bytes(text, start + at) & _first(size - at)
                mixed = (mixed ^ mixed >> unsigned(32) ^ more) * _GOLDEN
            slot = (mixed ^ mixed >> unsigned(32)) * _GOLDEN >> unsigned(32) & last_slot
            prefetch(flat, 3 * np.int64(slot) + 1)
            key = ahead[unsigned(word - run)]
            key[0], key[1], key[2] = head, neck, slot
        for word in range(run, min(run + RUN, len(ids))):
            key, size = (
                ahead[unsigned(word - run)],
                np.int64(stops[unsigned(word)]) - starts[unsigned(word)],
            )
            slot, shape = key[2], unsigned(size << 8 | letters[unsigned(word)])
            tail = table[slot, 2]
            while tail:
                same = (
                    (table[slot, 0] == key[0])
                    & (table[slot, 1] == key[1])
                    & (tail >> _NUMBER_BITS == shape)
                )
                for at in range(16, size if same else 0):
                    same &= (
                        text[starts[word] + at]
                        == text[starts[firsts[np.int64(tail & _NUMBER) - 1]] + at]
                    )
                if same:
                    break
                slot = (slot + unsigned(1)) & last_slot
                tail = table[slot, 2]
            if not tail:
                if distinct == len(firsts):
                    return -1
                firsts[distinct] = word
                distinct += 1
                table[slot, 0], table[slot, 1] = key[0], key[1]
                table[slot, 2] = tail = shape << _NUMBER_BITS | unsigned(distinct)
            ids[unsigned(word)] = np.int64(tail & _NUMBER) - 1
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
        prefetch(text, np.int64(starts[words[min(number + 2 * AHEAD, len(words) - 1)]]))
        for at in range(np.int64(stops[word]) - starts[word]):
            spelt[offsets[number] + at] = text[starts[word] + at]
        if letters[word]:
            spelt[offsets[number + 1] - 1] = letters[word]
    return spelt, offsets
