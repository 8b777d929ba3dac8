"""Small neural networks, as plain arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.core.arrays import softmax
from quantmap.mapping.gp.adam import train_networks
from quantmap.quantifiers.scale import QUANTIFIERS

BLOCK = 2000  # examples that are answered at once, within the processor's cache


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
        seeds = range(seed * members, (seed + 1) * members)
        hidden, biases, output, offset = train_networks(
            (x - centre) / scale, y[:, None], 24, epochs, seeds
        )
        hidden /= scale[:, None]
        return cls(hidden, biases - centre @ hidden, output[:, 0], float(offset[0]))

    def log_odds(self, x: np.ndarray) -> np.ndarray:
        return _logits(x, self.hidden, self.biases, self.output) + np.float32(self.offset)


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
        seeds = range(seed * members, (seed + 1) * members)
        hidden, biases, output, offsets = train_networks(x, y[:, None] == every, 32, epochs, seeds)
        hidden /= scale[:, None]
        return cls(hidden, biases - centre @ hidden, output, offsets)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        logits = _logits(x.reshape(-1, x.shape[-1]), self.hidden, self.biases, self.output)
        return softmax(logits + self.offsets, axis=1).reshape(*x.shape[:-1], -1)


def _logits(
    x: np.ndarray, hidden: np.ndarray, biases: np.ndarray, output: np.ndarray
) -> np.ndarray:
    parts = []
    for block in np.array_split(x, 1 + len(x) // BLOCK):
        # max(a + b, 0) is max(a, -b) + b, which saves a pass.
        parts.append(np.maximum(found := block @ hidden, -biases, out=found) @ output)
    return np.asarray(np.concatenate(parts) + biases @ output)
