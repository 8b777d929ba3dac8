"""Adding up the frequencies of words."""

import numpy as np
import pyarrow as pa

from quantmap.corpus.interning import Numbering

BATCH = 500_000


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
