"""The features that were listed for single concepts, as evidence on a wording that means the like.

`Listings` compares their words. Here their vectors are compared, so they need share no word.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.core.arrays import groups, places
from quantmap.mapping.kriging.filling import Filled
from quantmap.mapping.kriging.listings import SAME, SIDES, listed_cells
from quantmap.mapping.kriging.weights import Directions
from quantmap.mapping.method import Training
from quantmap.quantifiers.scale import FEW, QUANTIFIERS

MOST_EMBEDDED = 18_000  # wordings beyond the judged ones. A thousand take an encoder about a second
LEAST_MATCH, CLOSE_MATCH = 0.25, 0.5
SHARPNESS = 4  # the power of a cosine, in a vote on how many have the feature
PRIOR_WEIGHTS = 0.03, 0.1  # of no vote: for a concept, and for its neighbours
BLOCK = 250  # features that are compared at once


@dataclass(frozen=True)
class Paraphrases:
    vectors: np.ndarray  # of each distinct wording
    wordings: np.ndarray  # this and the next two have an entry for each listed pair
    rows: np.ndarray
    quantifiers: np.ndarray
    concepts: int

    @classmethod
    def of(cls, training: Training, filled: Filled, directions: Directions) -> Self | None:
        """The best known concepts' wordings are embedded first, as people ask most about those."""
        features = training.features
        names, rows, quantifiers = listed_cells(training.norms, filled.concepts)
        order = np.argsort(-filled.familiarity[rows], kind="stable")
        wanted = [name for name in dict.fromkeys(names[order]) if name not in features.rows]
        parts = [features.take(sorted(features.rows.keys() & set(names)))]
        if features.embed and wanted:
            parts.append(features.embed(wanted[:MOST_EMBEDDED]))
        wordings = places([name for part in parts for name in part.names], names)
        if not directions.centres or not (kept := wordings >= 0).any():
            return None
        vectors = np.vstack([directions.like(part) for part in parts])
        return cls(vectors, wordings[kept], rows[kept], quantifiers[kept], len(filled.concepts))

    def predictors(
        self,
        features: np.ndarray,
        columns: np.ndarray,
        rows: np.ndarray,
        neighbours: np.ndarray,
        is_held_out: bool = False,
    ) -> np.ndarray:
        """For each cell, from its concept's listings and then its neighbours': how like the likest
        is on each side, and how the like ones' labels are spread from "few" to "all".

        `features` are vectors, of which `columns` picks each cell's, or none with -1. A row of -1 has
        no listings, and a feature that `is_held_out` is not evidence of itself.
        """
        likest = np.zeros((len(rows), 2, SIDES.max() + 1), np.float32)
        votes = np.zeros((len(rows), 2, len(QUANTIFIERS) - FEW), np.float32)
        for cells, near, cosines in self._like(features, columns, is_held_out):
            owners, labels = self.rows[near], self.quantifiers[near]
            best = np.zeros((self.concepts + 1, likest.shape[2]), np.float32)
            voted = np.zeros((self.concepts + 1, len(QUANTIFIERS)), np.float32)
            np.maximum.at(best, (owners, SIDES[labels]), cosines)
            np.add.at(voted, (owners, labels), cosines**SHARPNESS)
            for side, those in enumerate((rows[cells, None], neighbours[cells])):
                likest[cells, side] = best[those].max(axis=1)
                votes[cells, side] = voted[those, FEW:].sum(axis=1)
        votes /= (votes.sum(axis=2) + PRIOR_WEIGHTS)[..., None]
        parts = (likest - LEAST_MATCH).clip(0), (likest - CLOSE_MATCH).clip(0), votes
        return np.hstack([part[:, side] for side in range(2) for part in parts])

    def _like(
        self, features: np.ndarray, columns: np.ndarray, is_held_out: bool
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each feature that is asked: its cells, the listings that are like it, and their cosines."""
        used, by_feature = groups(columns[asked := np.flatnonzero(columns >= 0)])
        for start in range(0, len(used), BLOCK):
            block = features[used[start : start + BLOCK]] @ self.vectors.T
            for cosines, cells in zip(block, by_feature[start:], strict=False):
                is_near = (cosines > LEAST_MATCH) & (cosines < (SAME if is_held_out else np.inf))
                near = np.flatnonzero(is_near[self.wordings])
                yield asked[cells], near, cosines[self.wordings[near]]

    def are_like(self, rows: np.ndarray, features: np.ndarray) -> np.ndarray:
        """(rows, features): whether the concept was listed with something much like the feature."""
        found = np.zeros((len(rows), len(features)), bool)
        for place in np.flatnonzero(rows >= 0):
            cosines = self.vectors[self.wordings[self.rows == rows[place]]] @ features.T
            found[place] = (cosines > CLOSE_MATCH).any(axis=0)
        return found
