"""Smoothing a complete grid of labels by what each concept's other labels imply. Needs no vectors."""

import numpy as np

from quantmap.quantifiers.scale import ALL, QUANTIFIERS

RIDGE = 0.05  # for each concept
# The weight of the other labels. This best predicts a second, independent labelling of `english`.
SMOOTHING = 0.2


def residuals(labels: np.ndarray) -> np.ndarray:
    """Of regressing each feature on all the others (Steck 2019)."""
    centred = labels - labels.mean(axis=0)
    covariance = centred.T @ centred + RIDGE * len(labels) * np.eye(labels.shape[1])
    precision = np.linalg.inv(covariance)
    return np.asarray(centred @ precision / precision.diagonal())


def smoothed_ranks(labels: np.ndarray) -> np.ndarray:
    """From 0 (no) to 4 (all)."""
    return np.asarray(np.clip(labels - SMOOTHING * residuals(labels), 0, ALL), np.float32)


def probabilities_at(ranks: np.ndarray) -> np.ndarray:
    """The two quantifiers either side of each rank, weighted so that it is their mean."""
    distances = np.abs(ranks[..., None] - np.arange(len(QUANTIFIERS), dtype=np.float32))
    return np.asarray(np.maximum(1 - distances, 0))


def distinctiveness(ranks: np.ndarray, usual: np.ndarray, concepts: int) -> np.ndarray:
    """High for a feature that many of the concept have, and whose `usual` rank is low."""
    rarity = -np.log(usual / ALL + 1 / concepts)
    return np.asarray(ranks / ALL * np.minimum(rarity / 3, 1.2))
