"""Small neural networks: fitted by scikit-learn, and stored and applied as plain arrays."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from quantmap.core.arrays import softmax
from quantmap.quantifiers.scale import QUANTIFIERS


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
        # About as many updates for few examples as for many.
        epochs = int(np.clip(500_000 // len(x), 3, 60))
        centre, scale = x.mean(axis=0), x.std(axis=0) + 1e-3
        seeds = (seed * members + member for member in range(members))
        fitted = [_train((x - centre) / scale, y, 24, epochs, each) for each in seeds]
        hidden = np.hstack([network.coefs_[0] for network in fitted]) / scale[:, None]
        return cls(
            hidden,
            np.hstack([network.intercepts_[0] for network in fitted]) - centre @ hidden,
            np.hstack([network.coefs_[1][:, 0] for network in fitted]) / members,
            float(np.mean([network.intercepts_[1] for network in fitted])),
        )

    def log_odds(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(np.maximum(x @ self.hidden + self.biases, 0) @ self.output + self.offset)


@dataclass(frozen=True)
class SoftmaxMLP:
    """One hidden layer, and the probabilities of the five quantifiers out."""

    hidden: np.ndarray
    biases: np.ndarray
    output: np.ndarray
    offsets: np.ndarray

    @classmethod
    def fit(
        cls,
        x: np.ndarray,
        quantifiers: np.ndarray,
        seed: int,
        members: int = 2,
        updates: int = 500_000,
    ) -> Self:
        """Each member of the ensemble sees about `updates` examples."""
        # One example of each quantifier at the centre, so that none is ever impossible.
        every = np.arange(len(QUANTIFIERS))
        centre, scale = x.mean(axis=0), x.std(axis=0) + 1e-3
        x = np.vstack([(x - centre) / scale, np.zeros((len(every), x.shape[1]), x.dtype)])
        y, epochs = np.append(quantifiers, every), int(np.clip(updates // len(x), 3, 60))
        fitted = [_train(x, y, 32, epochs, seed * members + member) for member in range(members)]
        hidden = np.hstack([network.coefs_[0] for network in fitted]) / scale[:, None]
        return cls(
            hidden,
            np.hstack([network.intercepts_[0] for network in fitted]) - centre @ hidden,
            np.vstack([network.coefs_[1] for network in fitted]) / members,
            np.mean([network.intercepts_[1] for network in fitted], axis=0),
        )

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        flat = x.reshape(-1, x.shape[-1])
        logits = [
            np.maximum(part @ self.hidden + self.biases, 0) @ self.output + self.offsets
            for part in np.array_split(flat, 1 + len(flat) // 20_000)
        ]
        return np.asarray(softmax(np.concatenate(logits), axis=1)).reshape(*x.shape[:-1], -1)


def _train(x: np.ndarray, y: np.ndarray, width: int, epochs: int, seed: int) -> Any:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    network = MLPClassifier(
        (width,),
        alpha=0.05,
        batch_size=min(512, len(x)),
        learning_rate_init=0.005,
        max_iter=epochs,
        random_state=seed % 2**32,
    )
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        return network.fit(x, y)
