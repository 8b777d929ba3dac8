"""Measuring how alike concepts or features are, from the centre of those trained on."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from quantmap.vectors.embedded import Embedded
from quantmap.vectors.space import unit_rows


def rbf(cosines: np.ndarray, sharpness: float) -> np.ndarray:
    """The Gaussian kernel between unit vectors."""
    return np.exp(np.float32(sharpness) * (cosines - 1))


@dataclass(frozen=True)
class Frame:
    """Training items, from whose centre all directions are measured."""

    items: Embedded
    centres: dict[str, np.ndarray]

    @classmethod
    def of(cls, items: Embedded) -> Self:
        centres = {
            space: np.nansum(unit_rows(vectors), axis=0) / max(1, items.has(space).sum())
            for space, vectors in items.vectors.items()
        }
        return cls(items, centres)

    def directions(self, items: Embedded, space: str) -> np.ndarray:
        """Unit vectors; zeros for an item with no vector, which is then like nothing."""
        centred = np.nan_to_num(unit_rows(items.vectors[space]) - self.centres[space])
        return unit_rows(centred).astype(np.float32)

    def places(self, items: Embedded) -> np.ndarray:
        """Each item's place among the training items, or -1."""
        return np.asarray(pd.Index(self.items.names).get_indexer(items.names))

    def cosines(self, items: Embedded) -> np.ndarray:
        """(spaces, items, training items). With no space, one layer of zeros."""
        layers = [
            self.directions(items, s) @ self.directions(self.items, s).T for s in self.centres
        ]
        return np.array(layers or [np.zeros((len(items), len(self.items)))], np.float32)
