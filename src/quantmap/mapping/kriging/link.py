"""From kriged values and further evidence to the probabilities of the five quantifiers."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from quantmap.mapping.calibration import Calibration
from quantmap.quantifiers.scale import ALL, QUANTIFIERS

INVERSE_PENALTY = 1.0  # on standardised predictors
ROUGH_EXAMPLES = 6000  # a first fit on about so many saves most of the steps on all


@dataclass(frozen=True)
class Link(Calibration):
    """Multinomial logistic regression, fitted on cells that were held out of the kriging."""

    @classmethod
    def fit(cls, predictors: np.ndarray, quantifiers: np.ndarray, weights: Any = 1.0) -> Self:
        from sklearn.linear_model import LogisticRegression

        # One example of each quantifier at the centre, so that none is ever impossible.
        every, centre = np.arange(len(QUANTIFIERS)), predictors.mean(axis=0, dtype=float)
        scale = predictors.std(axis=0, dtype=float) + 0.05
        x = np.vstack([(predictors - centre) / scale, np.zeros((len(every), len(centre)))])
        fitted = LogisticRegression(
            C=INVERSE_PENALTY, solver="newton-cholesky", tol=3e-4, warm_start=True
        )
        weights = np.append(np.broadcast_to(weights, len(predictors)), np.ones(len(every)))
        y = np.append(quantifiers, every)
        if (step := len(y) // ROUGH_EXAMPLES) > 1:
            some = np.union1d(np.arange(0, len(y), step), len(predictors) + every)
            fitted.fit(x[some], y[some], weights[some])
        slopes = fitted.fit(x, y, weights).coef_.T / scale[:, None]
        return cls(slopes, fitted.intercept_ - centre @ slopes)


def from_kriging(values: np.ndarray, usual: np.ndarray, sill: np.ndarray) -> np.ndarray:
    """Predictors, from each cell's `moments`, and its feature's mean rank and sill."""
    rank, middling = values.T
    inside = rank.clip(0, ALL)
    ends = np.log(inside + 0.1), np.log(ALL - inside + 0.1)
    share = middling.clip(0, ALL) / (inside * (ALL - inside) + 0.3)
    usual, sill = (np.log(each.clip(0) + 0.02) for each in (usual, sill))
    return np.column_stack([rank, *ends, middling, share.clip(0, 1.5), usual, sill, sill * ends[0]])
