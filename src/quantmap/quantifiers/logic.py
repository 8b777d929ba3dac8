"""What the quantifiers say, and when an answer is firm enough to state."""

import numpy as np

from quantmap.quantifiers.scale import FEW, MOST, NO, QUANTIFIERS

# Rows are what a sentence says, and columns how many really have the feature, from no to all.
# "Some" denies "no", and "few" is at most few. So "not all do" is "some do not".
HOLDS = np.array(
    [[1, 0, 0, 0, 0], [1, 1, 0, 0, 0], [0, 1, 1, 1, 1], [0, 0, 0, 1, 1], [0, 0, 0, 0, 1]], bool
)
# The shares that a reader would accept beside each quantifier.
LOWEST, HIGHEST = np.array([0, 0, 0.1, 0.5, 0.9]), np.array([0.05, 0.25, 0.7, 1, 1])
DECIMALS = 3  # of a share from a large table. Further digits would order the "no"s by noise.
TORN_FROM = 0.25  # the probability at each end of the scale


def expected_rank(probabilities: np.ndarray) -> np.ndarray:
    """On the scale from no (0) to all (4)."""
    return np.asarray(probabilities @ np.arange(len(QUANTIFIERS), dtype=probabilities.dtype))


def share_of(probabilities: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share at the expected place on the scale. The expected share would all but erase the
    steps from no to few and from most to all."""
    return np.asarray(np.interp(expected_rank(probabilities), range(len(QUANTIFIERS)), weights))


def fitting(shares: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(..., quantifiers): whether each quantifier fits each share. It always fits its own weight."""
    low, high = np.minimum(LOWEST, weights), np.maximum(HIGHEST, weights)
    return np.asarray((low <= shares[..., None]) & (shares[..., None] <= high))


def median_quantifier(
    probabilities: np.ndarray, shares: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The median of the probabilities, or else the nearest quantifier to it that fits the share."""
    median = (probabilities.cumsum(axis=-1) < 0.5).sum(axis=-1, keepdims=True, dtype=np.int8)
    distances = np.abs(np.arange(len(QUANTIFIERS), dtype=np.int8) - median)
    return np.asarray(
        np.where(fitting(shares, weights), distances, len(QUANTIFIERS)).argmin(axis=-1)
    )


def is_torn(probabilities: np.ndarray) -> np.ndarray:
    low, high = probabilities[..., : FEW + 1].sum(axis=-1), probabilities[..., MOST:].sum(axis=-1)
    return np.asarray(np.minimum(low, high) >= TORN_FROM)


def given_some(probabilities: np.ndarray) -> np.ndarray:
    """Given that the answer is not "no". Where nothing else was possible, that means "few"."""
    rest = probabilities.copy()
    rest[..., NO], rest[..., FEW] = 0, rest[..., FEW] + 1e-12
    return np.asarray(rest / rest.sum(axis=-1, keepdims=True))
