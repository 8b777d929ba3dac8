"""A stored scan: numbered parts of the text as ids, and each word's frequency."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from quantmap.corpus.buffers import as_arrays, as_strings
from quantmap.files import storage

FREQUENCIES = "frequencies.parquet"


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
