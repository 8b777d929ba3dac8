"""Counting pairs in scanned text, exactly.

A cell is the sum over sentences of n(target) * n(context), with no token paired with itself.
Cells are dense and 16 bits wide, for speed. One that wraps round carries into a 32-bit matrix,
whose pages take no memory until then. Threads own separate rows, so they need no locks.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit
from tqdm import tqdm

from quantmap.corpus.blocks import END
from quantmap.corpus.buffers import scratch
from quantmap.corpus.parts import list_parts, most_words, read_part
from quantmap.corpus.simd import prefetch, unsigned
from quantmap.corpus.tally import LONGEST_SENTENCE, Tally, read_tally
from quantmap.counts.vocabulary import Vocabulary
from quantmap.files import storage

# More targets than fit in this many cells (660 MB) are counted in several passes.
MOST_CELLS = 330_000_000
ROWS_PER_FILE = 1000
BATCH_BYTES = 8 << 20  # of stored parts, which take one and a half times that in memory
MOST_BATCHES = 36  # in memory at once
AHEAD = 24  # spans whose text is fetched early
# Ids are places in this list: END, any other word, then the vocabulary with its contexts first.
FIRST_WORD = 2
LENGTH_BITS, LENGTH = 10, 1023  # room for LONGEST_SENTENCE


class Cells(NamedTuple):
    """A count is low + (high << 16)."""

    low: np.ndarray
    high: np.ndarray
    carried: np.ndarray  # for each row, the most that `high` has been

    @classmethod
    def empty(cls, shape: tuple[int, int]) -> "Cells":
        (low := scratch(shape[0] * shape[1], np.uint16).reshape(shape)).fill(0)
        return cls(low, np.zeros(shape, np.int32), np.zeros(shape[0], np.int32))


class Round(NamedTuple):
    """As much text as is held at once, in batches. Each batch's occurrences are sorted by target."""

    columns: np.ndarray  # the text with only its contexts
    spans: np.ndarray  # each occurrence's stretch of its batch's columns, as start << 10 | length
    edges: np.ndarray  # for each batch, where each row's spans start, and where the last row's end

    @classmethod
    def with_room(cls, batches: list[list[Path]], rows: int) -> "Round":
        room = np.cumsum([0, *(sum(map(most_words, parts)) for parts in batches)])
        edges = np.zeros((len(batches), rows + 1), np.int64)
        edges[:, 0] = room[:-1]
        # Fresh memory costs more than the sorting does.
        kind = np.int64 if np.diff(room).max() << LENGTH_BITS >> 32 else np.uint32
        return cls(scratch(room[-1], np.uint16), scratch(room[-1] + AHEAD, kind), edges)


def count_pairs(
    scans: Sequence[Path],
    vocabulary: Vocabulary,
    out: Path,
    window: int | str,
    cores: int = 1,
    force: bool = False,
) -> None:
    """Merge the scans into one stored matrix."""
    tally = sum(map(read_tally, scans), Tally())
    rounds = _rounds([part for scan in scans for part in list_parts(scan)])
    targets, contexts = len(vocabulary.words("target")), len(vocabulary.words("context"))
    rows_per_pass = MOST_CELLS // contexts // ROWS_PER_FILE * ROWS_PER_FILE
    reach = LONGEST_SENTENCE if isinstance(window, str) else min(window, LONGEST_SENTENCE)
    known = pa.concat_arrays([pa.array([END, None]), vocabulary.table["word"].combine_chunks()])
    target_ids = FIRST_WORD + np.flatnonzero(vocabulary.table["target"])

    with storage.writing(out, "counts", force) as draft, ThreadPoolExecutor(cores) as pool:
        saving = []  # which goes on while the next rows are counted
        for first in range(0, targets, rows_per_pass):
            members = target_ids[first : first + rows_per_pass]
            own, held = members - FIRST_WORD, dict[int, Cells]()
            row_of = np.full(len(known), -1, np.int32)
            row_of[members] = np.arange(len(members))
            for batches in tqdm(rounds, "counting", delay=2, disable=None):
                text = Round.with_room(batches, len(members))
                read = partial(_read, known, row_of, reach, contexts, text)
                list(pool.map(read, batches, text.edges))
                for row in range(0, len(members), ROWS_PER_FILE):
                    size = min(ROWS_PER_FILE, len(members) - row), contexts
                    cells = held.pop(row, None) or Cells.empty(size)
                    list(pool.map(partial(_add, *text, own, row, *cells, cores), range(cores)))
                    # With one round, the same few pages serve for every file.
                    if batches is rounds[-1]:
                        path = draft.path / f"rows-{first + row:09}.npz"
                        saving.append(pool.submit(_save_rows, path, *cells))
                    else:
                        held[row] = cells
                del text, read  # before the next are read
        for saved in saving:
            saved.result()
        vocabulary.save(draft.path)
        draft.facts.update(targets=targets, contexts=contexts, window=window, tally=asdict(tally))


def _rounds(parts: list[Path]) -> list[list[list[Path]]]:
    """The parts of each of the batches that are held at once."""
    numbers = np.cumsum([part.stat().st_size for part in parts]) // BATCH_BYTES
    runs = groupby(zip(numbers, parts, strict=True), itemgetter(0))
    batches = [[part for _, part in run] for _, run in runs]
    return [batches[n : n + MOST_BATCHES] for n in range(0, len(batches), MOST_BATCHES)]


def _read(
    known: pa.StringArray,
    row_of: np.ndarray,
    reach: int,
    contexts: int,
    into: Round,
    parts: list[Path],
    edges: np.ndarray,
) -> None:
    """Fill the batch whose `edges` these are."""
    spellings, texts = zip(*map(read_part, parts), strict=True)
    places = np.asarray(pc.index_in(pa.concat_arrays(spellings), known).fill_null(1))
    ids, totals, start = scratch(sum(map(len, texts)), np.int32), np.zeros_like(edges), 0
    for words, text in zip(spellings, texts, strict=True):
        _renumber(text, places, row_of, ids[start:], totals)
        places, start = places[len(words) :], start + len(text)
    edges[1:] = edges[0] + totals[1:].cumsum()
    # An argument, since numba's cache would not notice a changed constant of another module.
    _sort_spans(
        ids,
        row_of,
        reach,
        LONGEST_SENTENCE,
        contexts,
        into.columns[edges[0] :],
        into.spans,
        edges.copy(),
    )


@njit(nogil=True, cache=True)
def _renumber(
    text: np.ndarray, places: np.ndarray, row_of: np.ndarray, ids: np.ndarray, totals: np.ndarray
) -> None:
    """Write a part's words as ids, and add each row's occurrences to totals[row + 1]."""
    for i in range(len(text)):
        ids[i] = word = places[text[i]]
        totals[unsigned(row_of[unsigned(word)] + 1)] += 1


@njit(nogil=True, cache=True)
def _sort_spans(
    ids: np.ndarray,
    row_of: np.ndarray,
    reach: int,
    longest: int,
    contexts: int,
    columns: np.ndarray,
    spans: np.ndarray,
    ends: np.ndarray,
) -> None:
    """`ends` begin as the places where each row's spans start."""
    before = np.empty(longest + 1, np.int64)  # contexts before each word of a sentence
    start = size = 0
    for stop in range(len(ids)):
        # Each row is written in its own place, which would miss the cache.
        prefetch(spans, ends[row_of[unsigned(ids[unsigned(min(stop + 24, len(ids) - 1))])]])
        before[unsigned(stop - start)] = size
        columns[unsigned(size)] = ids[stop] - FIRST_WORD
        size += int(unsigned(ids[stop] - FIRST_WORD) < unsigned(contexts))
        if ids[stop] == 0:
            for i in range(stop - start):
                row = row_of[unsigned(ids[unsigned(start + i)])]
                if row >= 0:
                    first = before[unsigned(max(0, i - reach))]
                    last = before[unsigned(min(stop - start, i + reach + 1))]
                    spans[unsigned(ends[unsigned(row)])] = first << LENGTH_BITS | last - first
                    ends[unsigned(row)] += 1
            start = stop + 1


@njit(nogil=True, cache=True)
def _add(
    columns: np.ndarray,
    spans: np.ndarray,
    edges: np.ndarray,
    own: np.ndarray,
    first_row: int,
    low: np.ndarray,
    high: np.ndarray,
    carried: np.ndarray,
    threads: int,
    thread: int,
) -> None:
    """Count the pairs of a Round in this thread's rows, each while it is in the cache.

    `own` holds each target's own column.
    """
    for row in range(thread, len(low), threads):
        cells, target, tokens = low[row], first_row + row, 0
        for batch in range(len(edges)):
            base, first, last = edges[batch, 0], edges[batch, target], edges[batch, target + 1]
            tokens += last - first
            for at in range(first, last):
                span, coming = np.int64(spans[unsigned(at)]), np.int64(spans[unsigned(at + AHEAD)])
                prefetch(columns, base + (coming >> LENGTH_BITS))
                prefetch(columns, base + (coming >> LENGTH_BITS) + (coming & LENGTH))
                start = base + (span >> LENGTH_BITS)
                for i in range(start, start + (span & LENGTH)):
                    column = columns[unsigned(i)]
                    cells[column] = value = np.uint16(cells[column] + 1)
                    if value == 0:
                        high[row, column] += 1
                        carried[row] = max(carried[row], high[row, column])
        # Take back each token's pair with itself.
        if own[target] < len(cells):
            left = cells[own[target]] - tokens
            cells[own[target]] = left & 0xFFFF
            if left < 0:
                high[row, own[target]] += left >> 16


def _save_rows(path: Path, low: np.ndarray, high: np.ndarray, carried: np.ndarray) -> None:
    data = scratch(low.size + 1, np.min_scalar_type(int(carried.max()) << 16 | 0xFFFF).type)
    indices = scratch(low.size + 1, np.uint16)
    indptr = _compress(low, high, carried, data, indices)
    data, indices = data[: indptr[-1]], indices[: indptr[-1]]
    data = data.astype(np.min_scalar_type(data.max(initial=0)), copy=False)
    np.savez(path, data=data, indices=indices, indptr=indptr)


@njit(nogil=True, cache=True)
def _compress(
    low: np.ndarray, high: np.ndarray, carried: np.ndarray, data: np.ndarray, indices: np.ndarray
) -> np.ndarray:
    """Write `Cells` to CSR's `data` and `indices`, and return its `indptr`."""
    indptr = np.zeros(len(low) + 1, np.int32)
    size = unsigned(0)
    for row in range(len(low)):
        cells, is_carried = low[row], carried[row] > 0
        for column in range(len(cells)):
            indices[size] = column
            size += unsigned((cells[column] != 0) | (is_carried and high[row, column] != 0))
        indptr[row + 1] = size
        for at in range(indptr[row], indptr[row + 1]):
            column = indices[unsigned(at)]
            data[unsigned(at)] = cells[column] + (
                np.int64(high[row, column]) << 16 if is_carried else 0
            )
    return indptr
