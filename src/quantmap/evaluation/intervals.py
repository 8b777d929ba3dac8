"""Paired intervals. Splits overlap, so their spread is no standard error: concepts are resampled."""

import numpy as np
import pandas as pd
from scipy import sparse

RESAMPLES = 500


def resampled_spearman(pairs: pd.DataFrame, concepts: list[str]) -> np.ndarray:
    """The mean over splits, under each resampling. Every call draws the same resamplings."""
    size = len(concepts)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    scores = []
    for _, split in pairs.groupby("number"):
        weights = draws.T.astype(np.float32)[pd.Index(concepts).get_indexer(split["concept"])]
        scores.append(
            weighted_spearman(split["predicted"].to_numpy(), split["gold"].to_numpy(), weights)
        )
    return np.asarray(pd.DataFrame(scores).mean())


def weighted_spearman(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Spearman with each pair repeated as often as each column of `weights` says."""
    x, y = centred_ranks(first, weights), centred_ranks(second, weights)
    xy, xx, yy = (np.einsum("ij,ij,ij->j", weights, a, b) for a, b in ((x, y), (x, x), (y, y)))
    return np.asarray(
        np.divide(xy, np.sqrt(xx * yy), out=np.where(yy > 0, 0.0, np.nan), where=xx * yy > 0)
    )


def centred_ranks(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    _, groups = np.unique(values, return_inverse=True)
    members = sparse.csr_array((np.ones(len(values), np.float32), (groups, range(len(values)))))
    tied = members @ weights
    through = tied.cumsum(axis=0)
    return np.asarray((through - tied / 2 - through[-1] / 2)[groups])


def interval(samples: np.ndarray) -> tuple[float, float]:
    low, high = pd.Series(samples).quantile([0.025, 0.975])
    return low, high
