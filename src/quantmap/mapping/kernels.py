"""Cosine and Gaussian kernels, on vectors centred at the training mean."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from quantmap.vectors.embedded import Embedded
from quantmap.vectors.space import unit_rows


def rbf(cosines: np.ndarray, gamma: float) -> np.ndarray:
    """The Gaussian kernel between unit vectors."""
    found = cosines - 1
    found *= np.float32(gamma)
    return np.asarray(np.exp(found, out=found))


@dataclass(frozen=True)
class TrainingVectors:
    """The training concepts or features, and their mean unit vector in each space."""

    precomputed = ("_own",)
    items: Embedded
    centres: dict[str, np.ndarray]

    @classmethod
    def of(cls, items: Embedded) -> Self:
        centres = {
            space: unit_rows(vectors[items.has(space)]).sum(axis=0) / max(1, items.has(space).sum())
            for space, vectors in items.vectors.items()
        }
        return cls(items, centres)

    def centred(self, items: Embedded, space: str) -> np.ndarray:
        """Unit vectors; zeros for an item with no vector, which is then like nothing."""
        if items is self.items and "_own" in vars(self):
            return self.own(space)
        centred = unit_rows(items.vectors[space]) - self.centres[space]
        centred[~items.has(space)] = 0
        return unit_rows(centred).astype(np.float32, copy=False)

    def own(self, space: str) -> np.ndarray:
        """`centred`, for the training items themselves."""
        return self._own[space]

    @cached_property
    def _own(self) -> dict[str, np.ndarray]:
        return {space: self.centred(self.items, space) for space in self.centres}

    @cached_property
    def among(self) -> np.ndarray:
        """`cosines`, for the training items themselves."""
        return self.cosines(self.items)

    def indices(self, items: Embedded) -> np.ndarray:
        """Each item's index among the training items, or -1."""
        return np.asarray([self.items.rows.get(name, -1) for name in items.names], int)

    def cosines(self, items: Embedded) -> np.ndarray:
        """(spaces, items, training items). With no space, one layer of zeros."""
        # `_own` comes first, as BLAS rounds a matrix times itself differently from times its copy.
        layers = [self.centred(items, space) @ own.T for space, own in self._own.items()]
        return np.array(layers or [np.zeros((len(items), len(self.items)))], np.float32)
