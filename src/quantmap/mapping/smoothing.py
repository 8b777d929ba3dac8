"""What a complete grid of labels implies of each of its cells. Needs no vectors."""

import numpy as np

from quantmap.quantifiers.scale import ALL, QUANTIFIERS

RIDGE = 0.05  # for each concept


def residuals(labels: np.ndarray) -> np.ndarray:
    """Of regressing each feature on all the others (Steck 2019)."""
    centred = labels - labels.mean(axis=0)
    covariance = centred.T @ centred + RIDGE * len(labels) * np.eye(labels.shape[1])
    precision = np.linalg.inv(covariance)
    return np.asarray(centred @ precision / precision.diagonal())


def probabilities_at(ranks: np.ndarray) -> np.ndarray:
    """The two quantifiers either side of each rank, weighted so that it is their mean."""
    distances = np.abs(ranks[..., None] - np.arange(len(QUANTIFIERS), dtype=np.float32))
    return np.asarray(np.maximum(1 - distances, 0))


def distinctiveness(ranks: np.ndarray, usual: np.ndarray, concepts: int) -> np.ndarray:
    """High for a feature that many of the concept have, and whose `usual` rank is low."""
    rarity = -np.log(usual / ALL + 1 / concepts)
    return np.asarray(ranks / ALL * np.minimum(rarity / 3, 1.2))
