"""Arrays that share their memory with Arrow."""

import sys

import numpy as np
import pyarrow as pa


def as_strings(letters: np.ndarray, offsets: np.ndarray) -> pa.StringArray:
    """View UTF-8 strings laid end to end as an Arrow array, with no copy."""
    buffers = pa.py_buffer(offsets), pa.py_buffer(letters)
    return pa.StringArray.from_buffers(len(offsets) - 1, *buffers)


def as_arrays(strings: pa.StringArray) -> tuple[np.ndarray, np.ndarray]:
    """The reverse of that."""
    _, offsets, letters = strings.buffers()
    offsets = np.frombuffer(offsets, np.int32, len(strings) + 1, 4 * strings.offset)
    return np.frombuffer(letters, np.uint8, offsets[-1]), offsets


def scratch(size: int, dtype: type[np.generic]) -> np.ndarray:
    """Like np.empty, but from Arrow's pool, which reuses pages instead of faulting in new ones."""
    return np.frombuffer(pa.allocate_buffer(size * np.dtype(dtype).itemsize), dtype)


def spare_pandas() -> None:
    """For a process that gives Arrow nothing of pandas's. Arrow looks for pandas once, on first
    use, and importing it takes as long as counting five million words."""
    sys.meta_path.insert(0, hiding := _NoPandas())
    try:
        pa.array([0]).to_numpy()
    finally:
        sys.meta_path.remove(hiding)


class _NoPandas:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)
