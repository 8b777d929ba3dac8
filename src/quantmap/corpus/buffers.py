"""Arrays that share their memory with Arrow."""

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
