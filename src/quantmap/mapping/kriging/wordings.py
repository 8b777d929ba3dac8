"""Placing a new wording among the labelled features."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.mapping.kriging.weights import Directions, Weights, kriging_weights, nearest
from quantmap.mapping.kriging.words import WordIndex, phrasing, relation
from quantmap.vectors.embedded import Embedded

NEAREST, GAMMA, NOISE = 120, 2.5, 0.15
BY_WORDS = 0.25  # of the cosine. The rest is between vectors.
# An encoder puts a relation close to its opposite and its converse. Where those may be at hand, this
# much of the cosine is for having the same verb or comparative.
BY_HEAD = 0.35
BLOCK = 500


@dataclass(frozen=True)
class Wordings:
    names: list[str]
    directions: Directions
    words: WordIndex

    @classmethod
    def of(cls, features: Embedded) -> Self:
        return cls(features.names, Directions.of(features), WordIndex.of(features.names, phrasing))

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
                near, heads = self._nearest(name, cosines, width)
                among = (1 - by_words) * known[near] @ known[near].T + by_words * self.words.among(
                    near
                )
                to_item, found.places[item] = cosines[near], near
                found.nearness[item] = to_item.max()
                if heads is not None:
                    among += BY_HEAD * ((heads[:, None] == heads) - among)
                    to_item += BY_HEAD * ((heads == relation(name).head) - to_item)
                found.weights[item] = kriging_weights(to_item, among, GAMMA, NOISE)
        return found

    def _nearest(
        self, name: str, cosines: np.ndarray, width: int
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """Without its converses. Also returns their heads, where those should count."""
        own = relation(name)
        if not own.voice:
            return nearest(cosines, width), None
        near = nearest(cosines, min(3 * width, len(cosines) - 1))
        others = [relation(self.names[place]) for place in near]
        is_converse = np.array([own.is_converse(other) for other in others])
        if own.voice != "than" and not is_converse.any():
            return near[:width], None
        heads = np.array([other.head for other in others])
        scores = (1 - BY_HEAD) * cosines[near] + BY_HEAD * (heads == own.head) - is_converse
        kept = nearest(scores, width)
        return near[kept], heads[kept]
