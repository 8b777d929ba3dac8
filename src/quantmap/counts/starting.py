"""A quicker start, for a process that only counts."""

import importlib
import sys

import pyarrow as pa

# Arrow looks for the one and numba for the other, once, only to know whether they are installed.
# Importing them takes as long as counting eight million words.
UNUSED = "pandas", "scipy.linalg"


def spare_unused_imports() -> None:
    """Arrow then takes no array for one of pandas's, and numba convolves without BLAS."""
    sys.meta_path.insert(0, hiding := _Hiding())
    try:
        pa.array([0]).to_numpy()
        importlib.import_module("numba.np.arraymath")
    finally:
        sys.meta_path.remove(hiding)


class _Hiding:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name in UNUSED:
            raise ModuleNotFoundError(name)
