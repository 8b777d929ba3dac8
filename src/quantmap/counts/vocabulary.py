"""Choosing the rows (targets) and columns (contexts) of the count matrix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from quantmap.corpus.scan import FREQUENCIES, sum_frequencies

FILE = "vocabulary.parquet"


@dataclass(frozen=True)
class Vocabulary:
    """Columns word, frequency, target and context; the most frequent word first."""

    table: pa.Table

    def words(self, role: str) -> pa.StringArray:
        return self.table.filter(self.table[role])["word"].combine_chunks()

    def target_frequencies(self) -> np.ndarray:
        return np.asarray(self.table.filter(self.table["target"])["frequency"])

    def save(self, folder: Path) -> None:
        pq.write_table(self.table, folder / FILE)

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        return cls(pq.ParquetFile(folder / FILE).read())


def choose_vocabulary(
    scans: Sequence[Path], targets: int, contexts: int, wanted: Iterable[str] = ()
) -> Vocabulary:
    """The most frequent words, ties in alphabetical order, and `wanted` whatever their rank."""
    tables = (pq.ParquetFile(scan / FREQUENCIES).read() for scan in scans)
    table = reduce(lambda total, more: sum_frequencies([total, more]), tables)
    table = table.sort_by([("frequency", "descending"), ("word", "ascending")])
    rank = np.arange(len(table))
    is_wanted = np.asarray(pc.is_in(table["word"], pa.array(list(wanted), pa.string())))
    target, context = (rank < targets) | is_wanted, rank < contexts
    table = table.append_column("target", [target]).append_column("context", [context])
    return Vocabulary(table.filter(target | context))
