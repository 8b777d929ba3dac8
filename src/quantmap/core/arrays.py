"""Look-ups on arrays of names. pandas has these, but takes longer to import than an answer may."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np


def objects(values: Iterable[Any]) -> np.ndarray:
    """One dimension, even where the values are tuples."""
    is_ready = isinstance(values, np.ndarray) and values.dtype == object
    return np.asarray(values) if is_ready else np.fromiter(values, object)


def distinct(values: Iterable[Any]) -> tuple[list[Any], np.ndarray]:
    """The values in the order in which they first come, and each one's place among them."""
    found: dict[Any, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(found.__getitem__, values), int)
    return list(found), codes


def places(among: Sequence[str], names: Iterable[str]) -> np.ndarray:
    """Each name's index, or -1."""
    index = defaultdict(lambda: -1, zip(among, count()))
    return np.fromiter(map(index.__getitem__, names), int)


def softmax(values: np.ndarray, axis: int) -> np.ndarray:
    powers = np.exp(values - values.max(axis=axis, keepdims=True))
    return np.asarray(powers / powers.sum(axis=axis, keepdims=True))
