"""A small neural network: fitted by scikit-learn, and stored and applied as plain arrays."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class MLP:
    """One hidden layer, and the log odds of one class out."""

    hidden: np.ndarray
    biases: np.ndarray
    output: np.ndarray
    offset: float

    @classmethod
    def fit(cls, x: np.ndarray, y: np.ndarray, seed: int, members: int = 3) -> Self:
        """The mean of a few networks, which is itself one wider network."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        centre, scale = x.mean(axis=0), x.std(axis=0) + 1e-3
        # About as many updates for few examples as for many.
        epochs = int(np.clip(500_000 // len(x), 3, 60))
        fitted = []
        for member in range(members):
            network = MLPClassifier(
                (24,),
                alpha=0.05,
                batch_size=min(512, len(x)),
                learning_rate_init=0.005,
                max_iter=epochs,
                random_state=(seed * members + member) % 2**32,
            )
            with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
                fitted.append(network.fit((x - centre) / scale, y))
        hidden = np.hstack([network.coefs_[0] for network in fitted]) / scale[:, None]
        return cls(
            hidden,
            np.hstack([network.intercepts_[0] for network in fitted]) - centre @ hidden,
            np.hstack([network.coefs_[1][:, 0] for network in fitted]) / members,
            float(np.mean([network.intercepts_[1] for network in fitted])),
        )

    def log_odds(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(np.maximum(x @ self.hidden + self.biases, 0) @ self.output + self.offset)
