"""Measures of a set of answers, each with a 95% interval from resampling the concepts.

Each measure returns its value, followed by its value under each resampling.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from quantmap.evaluation.intervals import RESAMPLES, centred_ranks, weighted_spearman

# For the resamplings alone, values are put in this many bins by rank, which bounds the work.
BINS = 300


@dataclass(frozen=True)
class Bootstrap:
    concepts: np.ndarray  # each pair's

    @cached_property
    def _coded(self) -> tuple[np.ndarray, np.ndarray]:
        codes, names = pd.factorize(self.concepts, sort=True)
        return codes, names

    @property
    def _codes(self) -> np.ndarray:
        return self._coded[0]

    @cached_property
    def _draws(self) -> np.ndarray:
        """(concepts, 1 + resamplings): how often each concept is taken."""
        size = self._codes.max() + 1
        drawn = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
        return np.column_stack([np.ones(size), drawn.T])

    def ratio(self, above: np.ndarray, below: np.ndarray | None = None) -> np.ndarray:
        """sum(above) / sum(below) over pairs; by default the mean of `above`."""
        below = np.ones(len(above)) if below is None else below
        top, bottom = (np.bincount(self._codes, part) @ self._draws for part in (above, below))
        return np.asarray(np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0))

    def mean_over_concepts(self, values: pd.Series) -> np.ndarray:
        """`values` has an entry for each concept where the measure is defined."""
        each = values.reindex(self._coded[1]).to_numpy(float)[self._codes]
        weights = np.isfinite(each) / np.bincount(self._codes)[self._codes]
        return self.ratio(np.nan_to_num(each) * weights, weights)

    def spearman(self, predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
        exact = weighted_spearman(predicted, gold, np.ones((len(gold), 1)))
        return np.append(exact, weighted_spearman(*self._binned(predicted, gold)))

    def auc(self, predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
        """`gold` is 1 for a true pair, 0 for a false one, and NaN for one that is not scored."""
        truth = np.nan_to_num(gold, nan=0.5)

        def weighted(values: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> np.ndarray:
            true, false = (weights * (truth == side)[:, None] for side in (1, 0))
            pairs = true.sum(axis=0) * false.sum(axis=0)
            lead = (true * centred_ranks(values, true + false)).sum(axis=0)  # Mann-Whitney
            return 0.5 + np.divide(lead, pairs, out=np.full(len(pairs), np.nan), where=pairs > 0)

        exact = weighted(predicted, truth, np.ones((len(gold), 1)))
        return np.append(exact, weighted(*self._binned(predicted, truth)))

    def _binned(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, ...]:
        """The distinct pairs of values, and the weight of each under each resampling."""
        both = np.column_stack([_coarse(first), _coarse(second)])
        groups, cells = pd.factorize(both[:, 0] + 1j * both[:, 1])
        counts = sparse.csr_array((np.ones(len(both)), (groups, self._codes)))
        return cells.real, cells.imag, counts @ self._draws[:, 1:]


def _coarse(values: np.ndarray) -> np.ndarray:
    if len(np.unique(values)) <= BINS:
        return values
    return np.asarray(np.ceil(pd.Series(values).rank(pct=True) * BINS))
