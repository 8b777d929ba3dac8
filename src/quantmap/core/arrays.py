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


def groups(codes: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    """The distinct codes, in order, and where each occurs."""
    found, counts = np.unique(codes, return_counts=True)
    return found, np.split(np.argsort(codes, kind="stable"), counts.cumsum())[:-1]


def places(among: Sequence[str], names: Iterable[str]) -> np.ndarray:
    """Each name's index, or -1."""
    index = defaultdict(lambda: -1, zip(among, count()))
    return np.fromiter(map(index.__getitem__, names), int)


def centred_ranks(values: np.ndarray) -> np.ndarray:
    """Along the last axis, about their mean, with NaN kept. Importing SciPy's takes a second."""
    rows = np.atleast_2d(np.ascontiguousarray(values))
    order = np.argsort(rows) + np.arange(len(rows))[:, None] * (width := rows.shape[1])
    starts = np.flatnonzero(np.diff(rows.take(order), prepend=np.nan) != 0)
    tied, found = np.diff(starts, append=rows.size), np.empty(rows.size)
    found[order.ravel()] = (starts % width + (tied - width) / 2).repeat(tied)
    return np.where(np.isnan(values), np.nan, found.reshape(values.shape))


def softmax(values: np.ndarray, axis: int) -> np.ndarray:
    powers = np.exp(values - values.max(axis=axis, keepdims=True))
    return np.asarray(powers / powers.sum(axis=axis, keepdims=True))
