"""Placing a new wording among the labelled features."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.mapping.kriging.weights import Directions, Weights, kriging_weights, nearest
from quantmap.mapping.kriging.words import WordIndex, phrasing
from quantmap.vectors.embedded import Embedded

NEAREST, GAMMA, NOISE = 120, 2.5, 0.15
# An encoder puts opposites and swapped roles close together, and their words tell them apart.
BY_WORDS = 0.25
BLOCK = 500


@dataclass(frozen=True)
class Wordings:
    directions: Directions
    words: WordIndex

    @classmethod
    def of(cls, features: Embedded) -> Self:
        return cls(Directions.of(features), WordIndex.of(features.names, phrasing))

    def weights(self, features: Embedded, own: np.ndarray, is_held_out: bool = False) -> Weights:
        """`own` has each feature's place among the labelled ones, or -1."""
        width, known = min(NEAREST, self.words.size - 1), self.directions.vectors
        found, by_words = Weights.identity(own, max(1, width)), BY_WORDS if known.shape[1] else 1
        new = np.flatnonzero((own < 0) | is_held_out)
        for block in np.array_split(new, 1 + len(new) // BLOCK):
            names = [features.names[item] for item in block]
            by_vector = self.directions.like(features.take(names)) @ known.T
            for item, name, cosines in zip(block, names, by_vector, strict=True):
                cosines = (1 - by_words) * cosines + by_words * self.words.cosines(name, phrasing)
                if is_held_out:
                    cosines[own[item]] = -1
                near = nearest(cosines, width)
                among = (1 - by_words) * known[near] @ known[near].T + by_words * self.words.among(
                    near
                )
                found.places[item], found.nearness[item] = near, cosines[near[0]]
                found.weights[item] = kriging_weights(cosines[near], among, GAMMA, NOISE)
        return found
