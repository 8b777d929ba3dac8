"""A user's labels as further cells of the table, and which cells are most worth asking for."""

from dataclasses import dataclass

import numpy as np

from quantmap.quantifiers.scale import ALL
from quantmap.vectors.embedded import Embedded

NOISE = 0.3  # a person's label's variance, where the kernel's is 1
RESCALING = 0.03  # the variance of the slope on the earlier prediction, which may be wrong
MOST_LESSONS = 1500  # on one feature; an exact solve grows with their cube
JUDGED_FROM = 20
EVEN_AT = 12  # labels on a new concept that count for as much as its vectors
DISAGREEMENT = 1.5  # the mean squared difference in rank at which two concepts are unrelated


@dataclass(frozen=True)
class Lessons:
    concepts: Embedded
    features: Embedded
    rows: np.ndarray
    columns: np.ndarray
    ranks: np.ndarray

    @property
    def judged(self) -> list[str]:
        """The features with enough labels to be answered as surely as a shared one."""
        return [
            self.features.names[n] for n in np.flatnonzero(np.bincount(self.columns) >= JUDGED_FROM)
        ]

    def of_concept(self, name: str) -> np.ndarray:
        return np.flatnonzero(self.rows == self.concepts.rows.get(name, -1))

    def of_feature(self, name: str) -> np.ndarray:
        cells = np.flatnonzero(self.columns == self.features.rows[name])
        return cells[:: 1 + len(cells) // (MOST_LESSONS + 1)]


def weight(labels: int, has_vector: bool) -> float:
    """How far a new concept is placed by its labels, and not by its vectors."""
    return labels / (labels + EVEN_AT * has_vector) if labels else 0.0


def agreement(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Like a cosine, between two sets of concepts that have ranks on the same few features."""
    distances = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return np.asarray(1 - distances / (DISAGREEMENT * max(1, first.shape[1])))


def update(
    asked: np.ndarray, before: np.ndarray, told: np.ndarray, across: np.ndarray, among: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Kriges a feature's errors on the taught concepts, for the asked ones.

    The first three are moments: predicted for each set of concepts, and labelled. The others are
    kernels. Also returns a weight for each, which nears 1 as the labels explain its variance.
    """
    ranks, taught = asked[:, 0].clip(0, ALL), before[:, 0].clip(0, ALL)
    across = across + RESCALING * np.outer(ranks, taught)
    among = among + RESCALING * np.outer(taught, taught) + NOISE * np.eye(len(among))
    weights = np.linalg.solve(among, across.T).T
    left = 1 - (weights * across).sum(axis=1) / (1 + RESCALING * ranks**2)
    return asked + weights @ (told - before), 1 - left.clip(0, 1) ** 2


def most_telling(
    covariance: np.ndarray, options: np.ndarray, number: int, given: int = 0
) -> list[int]:
    """Greedily, the options whose labels most lower the total variance of all the items.

    `covariance` is (items, options), and `options` has their places among the items. The first
    `given` options have labels already.
    """
    covariance, chosen = covariance.astype(float), list[int]()
    for step in range(min(given + number, len(options))):
        variances = covariance[options, range(len(options))] + NOISE
        gains = (covariance**2).sum(axis=0) / variances
        gains[chosen] = -1
        chosen.append(best := step if step < given else int(gains.argmax()))
        covariance -= np.outer(covariance[:, best], covariance[options[best]] / variances[best])
    return chosen[given:]
