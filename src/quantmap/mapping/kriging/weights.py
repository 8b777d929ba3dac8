"""Kriging with a moving neighbourhood: anything new is a weighted sum of its nearest known kin."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from quantmap.mapping.kernels import TrainingVectors
from quantmap.vectors.embedded import Embedded


class Weights(NamedTuple):
    """For each item. What its weights leave short of 1 goes to the mean of all the known items."""

    places: np.ndarray  # (items, neighbours), the nearest first
    weights: np.ndarray
    nearness: np.ndarray  # (items,): the cosine with the nearest, which is 1 for a known item

    @classmethod
    def identity(cls, places: np.ndarray, width: int) -> "Weights":
        """Known items stand for themselves. The entries of the others, at -1, are to be filled in."""
        weights = np.zeros((len(places), width), np.float32)
        weights[:, 0] = 1
        return cls(places.clip(0)[:, None].repeat(width, axis=1), weights, weights[:, 0].copy())

    def take(self, items: np.ndarray | slice) -> "Weights":
        return Weights(*(part[items] for part in self))

    def of(self, values: np.ndarray) -> np.ndarray:
        """Each item's kriged value, from one for every known item."""
        mean = values.mean()
        return np.asarray(mean + ((values[self.places] - mean) * self.weights).sum(axis=1))

    def dense(self) -> tuple[np.ndarray, np.ndarray]:
        """The known items that are used, and the weights as (items, those)."""
        used, columns = np.unique(self.places, return_inverse=True)
        found = np.zeros((len(self.places), len(used)), np.float32)
        np.add.at(found, (np.arange(len(found))[:, None], columns), self.weights)
        return used, found


class Side(NamedTuple):
    """The concepts or the features of a question, in terms of the table's."""

    items: Embedded
    own: np.ndarray  # each one's place in the table, or -1
    weights: Weights
    is_held_out: bool  # they are the table's own, and pass for new


def nearest(cosines: np.ndarray, number: int) -> np.ndarray:
    chosen = np.argpartition(-cosines, number - 1)[:number]
    return chosen[np.argsort(-cosines[chosen], kind="stable")]


def kriging_weights(
    to_item: np.ndarray, among: np.ndarray, gamma: float, noise: float
) -> np.ndarray:
    """From cosines, under the kernel exp(gamma (cosine - 1))."""
    covariance = np.exp(gamma * (among.astype(float) - 1))
    np.fill_diagonal(covariance, 1 + noise)
    return np.linalg.solve(covariance, np.exp(gamma * (to_item - 1)))


def sill_of(covariance: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """The likeliest factor on the kernel, for each column of ranks. It is large where like concepts
    differ, as on a vague feature, and every kriged value of that feature is then less sure."""
    centred = ranks - ranks.mean(axis=0)
    return np.asarray((centred * np.linalg.solve(covariance, centred)).mean(axis=0))


@dataclass(frozen=True)
class Directions:
    """Known items as centred unit vectors, joined so that a product is the mean cosine."""

    centres: dict[str, np.ndarray]
    vectors: np.ndarray

    @classmethod
    def of(cls, items: Embedded) -> Self:
        """A space counts if most of the items are in it."""
        centres = {
            k: c for k, c in TrainingVectors.of(items).centres.items() if items.has(k).mean() > 0.5
        }
        return cls(centres, cls(centres, np.zeros(0)).like(items))

    def like(self, items: Embedded) -> np.ndarray:
        parts = [self.within(items, space) for space in self.centres]
        joined = np.hstack([np.zeros((len(items), 0), np.float32), *parts])
        return np.asarray(np.divide(joined, np.float32(max(1, len(parts)) ** 0.5), out=joined))

    def within(self, items: Embedded, space: str) -> np.ndarray:
        return TrainingVectors(items, self.centres).centred(items, space)
