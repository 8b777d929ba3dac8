"""Choosing the rows (targets) and columns (contexts) of the count matrix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from quantmap.corpus.parts import FREQUENCIES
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
    from quantmap.corpus.frequencies import Frequencies  # whoever only reads needs no numba

    frequencies = Frequencies()
    for scan in scans:
        frequencies.add(pq.ParquetFile(scan / FREQUENCIES).read())
    table, size = frequencies.table(), max(targets, contexts)
    wanted = pa.array(
        [word for concept in concepts for word, _ in candidates(concept)], pa.string()
    )
    if len(counts := np.asarray(table["frequency"])) > size:  # most words are far too rare to sort
        is_frequent = counts >= np.partition(counts, -size)[-size]
        table = table.filter(is_frequent | np.asarray(pc.is_in(table["word"], wanted)))
    table = table.sort_by([("frequency", "descending"), ("word", "ascending")])
    rank, is_wanted = np.arange(len(table)), np.asarray(pc.is_in(table["word"], wanted))
    target, context = (rank < targets) | is_wanted, rank < contexts
    table = table.append_column("target", [target]).append_column("context", [context])
    return Vocabulary(table.filter(target | context))
