"""The features that were listed for single concepts, as evidence on any feature with their words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from quantmap.core.arrays import distinct, groups, objects
from quantmap.mapping.kriging.words import WordIndex, in_roles
from quantmap.quantifiers.scale import FEW, MOST, QUANTIFIERS

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms

SHARPNESS = 3  # the power of a cosine, so that one word in common counts for little
LEAST_MATCH, SAME = 0.25, 0.999
SIDES = np.array([2, 1, 1, 0, 0])  # of each quantifier: a majority, a minority, or none
PRIOR_WEIGHTS = 0.05, 0.1, 0.2  # of no evidence: for a concept, its neighbours, and everyone


def listed_cells(norms: "Norms", concepts: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The feature, the concept's row and the quantifier of each pair that was listed."""
    rows, pairs = norms.cells(concepts, [])[0], norms.pairs
    kept = np.flatnonzero(pairs["listed"].to_numpy() & (rows >= 0))
    return objects(pairs["feature"].iloc[kept].tolist()), rows[kept], norms.quantifiers[kept]


@dataclass(frozen=True)
class Listings:
    """Each concept's name counts as a feature of it, too."""

    wordings: WordIndex  # an entry for each listed pair
    rows: np.ndarray
    quantifiers: np.ndarray
    concepts: int

    @classmethod
    def of(cls, norms: "Norms", concepts: list[str]) -> Self:
        names, rows, quantifiers = listed_cells(norms, concepts)
        labels = np.append(quantifiers, np.full(len(concepts), MOST))
        return cls(
            WordIndex.of([*names, *concepts], in_roles),
            np.append(rows, np.arange(len(concepts))).astype(np.int32),
            labels.astype(np.int8),
            len(concepts),
        )

    def predictors(
        self,
        features: np.ndarray,
        rows: np.ndarray,
        neighbours: np.ndarray,
        is_held_out: bool = False,
    ) -> np.ndarray:
        """For each cell: the concept's likest listing on each side; its neighbours'; and everyone's.

        A row of -1 has no listings. A feature that `is_held_out` is not evidence of itself.
        """
        found = np.zeros((len(rows), 6), np.float32)
        for cells, near, cosines in self._like(features, LEAST_MATCH, is_held_out):
            likest = np.zeros((self.concepts + 1, 3), np.float32)
            np.maximum.at(likest, (self.rows[near], SIDES[self.quantifiers[near]]), cosines)
            support, own = np.maximum(likest[:, 0], likest[:, 1]) ** SHARPNESS, likest[rows[cells]]
            found[cells, :3], found[cells, 3] = own**SHARPNESS, own[:, 0]
            found[cells, 4] = np.log1p(100 * support[neighbours[cells]].mean(axis=1))
            found[cells, 5] = np.log1p(300 * support.mean())
        return found

    def amounts(
        self,
        features: np.ndarray,
        rows: np.ndarray,
        neighbours: np.ndarray,
        is_held_out: bool = False,
    ) -> np.ndarray:
        """For each cell: how the labels of like listings are spread from "few" to "all", for the
        concept, its neighbours and everyone. Whatever attacks people, few of its kind do."""
        found = np.zeros((len(rows), len(PRIOR_WEIGHTS), len(QUANTIFIERS) - FEW), np.float32)
        for cells, near, cosines in self._like(features, 0, is_held_out):
            votes = np.zeros((self.concepts + 1, len(QUANTIFIERS)), np.float32)
            np.add.at(votes, (self.rows[near], self.quantifiers[near]), cosines**SHARPNESS)
            votes = votes[:, FEW:]
            found[cells, 0], found[cells, 2] = votes[rows[cells]], votes.sum(axis=0)
            found[cells, 1] = votes[neighbours[cells]].sum(axis=1)
        return (found / (found.sum(axis=2) + PRIOR_WEIGHTS)[..., None]).reshape(len(rows), -1)

    def _like(
        self, features: np.ndarray, least: float, is_held_out: bool
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each distinct feature: its cells, the listings that are like it, and their cosines."""
        names, codes = distinct(features)
        for name, cells in zip(names, groups(codes)[1], strict=True):
            cosines = self.wordings.cosines(name, in_roles)
            near = np.flatnonzero(cosines > least)
            near = near[cosines[near] < SAME] if is_held_out else near
            yield cells, near, cosines[near]

    def are_like(self, rows: np.ndarray, features: list[str]) -> np.ndarray:
        """(rows, features): whether the concept was listed with something much like the feature."""
        found = np.zeros((self.concepts + 1, len(features)), bool)
        for column, name in enumerate(features if (rows >= 0).any() else ()):
            found[self.rows[self.wordings.cosines(name, in_roles) > 2 * LEAST_MATCH], column] = True
        return found[rows]
