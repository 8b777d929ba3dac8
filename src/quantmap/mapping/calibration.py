"""Probabilities of quantifiers: multinomial logistic regression, as plain arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.core.arrays import softmax
from quantmap.quantifiers.scale import QUANTIFIERS

SLIVER = 0.05
MOST_STEPS, LEAST_GAIN = 50, 1e-3


@dataclass(frozen=True)
class Calibration:
    """Multinomial logistic regression from held-out scores to the five quantifiers."""

    slopes: np.ndarray  # (scores, quantifiers)
    intercepts: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, quantifiers: np.ndarray) -> Self:
        """By Newton's method, to scikit-learn's default fit, whose import would double a small job."""
        # A sliver of each quantifier at the centre, so that none is ever impossible.
        every, centre = np.eye(len(QUANTIFIERS)), scores.mean(axis=0, dtype=float)
        x = np.vstack([scores - centre, np.zeros((len(every), len(centre)))])
        x, y = np.vstack([x.T, np.ones(len(x))]), np.hstack([every[:, quantifiers], every])
        weights = np.append(np.ones(len(scores)), np.full(len(every), SLIVER))
        penalty = np.tile(np.append(np.ones(len(centre)), 0), (len(every), 1))

        def at(point: np.ndarray) -> tuple[float, np.ndarray]:
            found = softmax(point @ x, axis=0)
            return (penalty * point**2).sum() / 2 - weights @ np.log(
                (found * y).sum(axis=0) + 1e-300
            ), found

        point = np.zeros_like(penalty)
        point[:, -1] = np.log(y @ weights)
        loss, found = at(point)
        for _ in range(MOST_STEPS):
            gradient = ((found - y) * weights) @ x.T + penalty * point
            spread = (found[:, None] * x).reshape(penalty.size, -1)
            weighted = spread * weights
            own = (weighted @ x.T).reshape(len(every), len(x), 1, -1) * every[:, None, :, None]
            # The intercepts may all move together, so a trace of a penalty is added to them.
            hessian = (
                own.reshape(penalty.size, -1)
                - weighted @ spread.T
                + np.diag(penalty.ravel() + 1e-8)
            )
            step = np.linalg.solve(hessian, gradient.ravel()).reshape(point.shape)
            if np.vdot(step, gradient) < LEAST_GAIN:
                break
            while (tried := at(point - step))[0] > loss:
                step /= 2
            point, (loss, found) = point - step, tried
        return cls(point[:, :-1].T.copy(), point[:, -1] - point[:, :-1] @ centre)

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return np.asarray(softmax(scores @ self.slopes + self.intercepts, axis=-1))
