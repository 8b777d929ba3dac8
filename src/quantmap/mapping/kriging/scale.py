"""The two numbers that are kriged for each cell, and their storage in a byte each."""

import numpy as np

from quantmap.quantifiers.scale import ALL

# The share at which each quantifier's rank is whole, for labels that are given as numbers.
CENTRES = (0, 0.1, 0.35, 0.8, 1)
STEP, LEAST = 0.02, -0.5  # kriging overshoots the scale, and how far it does is informative


def graded_ranks(quantifiers: np.ndarray, shares: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """From 0 (no) to 4 (all). A share that is not its quantifier's own weight lies between."""
    between = np.interp(shares, CENTRES, range(ALL + 1)).clip(quantifiers - 0.5, quantifiers + 0.5)
    return np.where(shares == weights[quantifiers], quantifiers, between).astype(np.float32)


def moments(ranks: np.ndarray) -> np.ndarray:
    """(..., 2): the rank, and how middling it is. The second tells "surely some" from "no or all"."""
    return np.stack([ranks, ranks * (ALL - ranks)], axis=-1, dtype=np.float32)


def as_bytes(values: np.ndarray) -> np.ndarray:
    return np.asarray(((values - LEAST) / STEP + 0.5).clip(0, 255), np.uint8)


def from_bytes(stored: np.ndarray) -> np.ndarray:
    return np.asarray(stored * np.float32(STEP) + np.float32(LEAST))


def weighted_sum(weights: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """Of the rows that these bytes stand for."""
    return np.asarray(STEP * (weights @ stored.astype(np.float32)) + LEAST * weights.sum())
