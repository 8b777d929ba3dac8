"""A stored scan: numbered parts of the text as ids, and each word's frequency."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from quantmap.corpus.buffers import as_arrays, as_strings
from quantmap.corpus.interning import Numbering
from quantmap.files import storage

FREQUENCIES = "frequencies.parquet"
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


def list_parts(folder: Path) -> list[Path]:
    names = storage.read_manifest(folder, "scan")["files"]
    return [folder / name for name in names if name != FREQUENCIES]


def read_part(path: Path) -> tuple[pa.StringArray, np.ndarray]:
    """A part's words, END among them and some perhaps twice, and its text as indices into those."""
    with np.load(path) as part:
        return as_strings(part["letters"], part["offsets"]), part["ids"]


def write_part(path: Path, words: pa.StringArray, ids: np.ndarray) -> None:
    letters, offsets = as_arrays(words)
    np.savez(path, ids=ids.astype(np.min_scalar_type(len(words))), offsets=offsets, letters=letters)
