"""Probabilities of quantifiers: fitted by scikit-learn, and stored and applied as plain arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.core.arrays import softmax
from quantmap.quantifiers.scale import QUANTIFIERS


@dataclass(frozen=True)
class Calibration:
    """Multinomial logistic regression from held-out scores to the five quantifiers."""

    slopes: np.ndarray  # (scores, quantifiers)
    intercepts: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, quantifiers: np.ndarray) -> Self:
        from sklearn.linear_model import LogisticRegression

        # A sliver of each quantifier at the centre, so that none is ever impossible.
        every = np.arange(len(QUANTIFIERS))
        x = np.vstack([scores, np.tile(scores.mean(axis=0), (len(every), 1))]).astype(float)
        weights = np.append(np.ones(len(scores)), np.full(len(every), 0.05))
        fitted = LogisticRegression(max_iter=1000).fit(x, np.append(quantifiers, every), weights)
        return cls(fitted.coef_.T, fitted.intercept_)

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return np.asarray(softmax(scores @ self.slopes + self.intercepts, axis=-1))
