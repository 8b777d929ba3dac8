"""Adding up the frequencies of words."""

import numpy as np
import pyarrow as pa
from numba import njit

from quantmap.corpus.interning import Numbering
from quantmap.corpus.simd import unsigned

BATCH = 500_000


@njit(nogil=True, cache=True)
def occurrences(ids: np.ndarray, words: int) -> np.ndarray:
    """As `np.bincount`, which would copy the ids and hold the GIL."""
    found = np.zeros(words, np.int64)
    for word in ids:
        found[unsigned(word)] += 1
    return found


class Frequencies:
    """A running total, whose cost grows with what is added and not with what it has."""

    def __init__(self) -> None:
        self._words, self._counts = Numbering(), np.zeros(0, np.int64)

    def add(self, table: pa.Table) -> None:
        for batch in table.to_batches(BATCH):
            numbers = self._words.add(batch["word"])
            if len(self._words) > len(self._counts):
                self._counts = np.append(self._counts, np.zeros(len(self._words), np.int64))
            np.add.at(self._counts, numbers, np.asarray(batch["frequency"]))

    def table(self) -> pa.Table:
        return pa.table(
            {"word": self._words.strings, "frequency": self._counts[: len(self._words)]}
        )
