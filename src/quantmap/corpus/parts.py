"""A stored scan: numbered parts of the text as ids, and each word's frequency."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from quantmap.files import storage

FREQUENCIES = "frequencies.parquet"


def list_parts(folder: Path) -> list[Path]:
    names = storage.read_manifest(folder, "scan")["files"]
    return [folder / name for name in names if name != FREQUENCIES]


def most_words(path: Path) -> int:
    """A bound on the length of a part's text, without reading it."""
    return path.stat().st_size // 4


def read_part(path: Path) -> tuple[pa.StringArray, np.ndarray]:
    """A part's words, END among them and some perhaps twice, and its text as indices into those."""
    with pa.OSFile(str(path)) as file:
        text = pa.ipc.open_file(file).get_batch(0)["text"]
    return text.dictionary, text.indices.to_numpy()


def write_part(path: Path, words: pa.StringArray, ids: np.ndarray) -> None:
    """Not with NumPy, whose archives would work out the checksum that the manifest has already."""
    batch = pa.record_batch({"text": pa.DictionaryArray.from_arrays(ids, words, safe=False)})
    with pa.ipc.new_file(str(path), batch.schema) as file:
        file.write_batch(batch)
