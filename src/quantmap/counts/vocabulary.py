"""Choosing the rows (targets) and columns (contexts) of the count matrix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from quantmap.corpus.parts import FREQUENCIES, sum_frequencies
from quantmap.language.lookup import candidates, match

FILE = "vocabulary.parquet"


@dataclass(frozen=True)
class Vocabulary:
    """Columns word, frequency, target and context; the most frequent word first."""

    table: pa.Table

    def words(self, role: str) -> pa.StringArray:
        return self.table.filter(self.table[role])["word"].combine_chunks()

    def target_frequencies(self) -> np.ndarray:
        return np.asarray(self.table.filter(self.table["target"])["frequency"])

    def summary(self, concepts: Sequence[str]) -> list[str]:
        targets = {word: row for row, word in enumerate(self.words("target").to_pylist())}
        lines = [f"{len(targets):,} targets x {len(self.words('context')):,} contexts"]
        if concepts:
            missing = [name for name in concepts if match(name, targets, None, 0).row is None]
            first = f" (missing: {', '.join(missing[:10])})" if missing else ""
            lines.append(
                f"{len(concepts) - len(missing):,} of {len(concepts):,} concepts found{first}"
            )
        return lines

    def save(self, folder: Path) -> None:
        pq.write_table(self.table, folder / FILE)

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        return cls(pq.ParquetFile(folder / FILE).read())


def choose_vocabulary(
    scans: Sequence[Path], targets: int, contexts: int, concepts: Iterable[str] = ()
) -> Vocabulary:
    """The most frequent words, ties in alphabetical order, and `concepts` whatever their rank."""
    tables = (pq.ParquetFile(scan / FREQUENCIES).read() for scan in scans)
    table = reduce(lambda total, more: sum_frequencies([total, more]), tables)
    table = table.sort_by([("frequency", "descending"), ("word", "ascending")])
    rank = np.arange(len(table))
    wanted = [word for concept in concepts for word, _ in candidates(concept)]
    is_wanted = np.asarray(pc.is_in(table["word"], pa.array(wanted, pa.string())))
    target, context = (rank < targets) | is_wanted, rank < contexts
    table = table.append_column("target", [target]).append_column("context", [context])
    return Vocabulary(table.filter(target | context))
