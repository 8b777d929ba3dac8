"""Placing a new wording among the labelled features."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np

from quantmap.core.memo import Memo
from quantmap.mapping.kriging.weights import Directions, Weights, kriging_weights, nearest
from quantmap.mapping.kriging.words import WordIndex, phrasing, relation
from quantmap.vectors.embedded import Embedded

NEAREST, GAMMA, NOISE = 120, 2.5, 0.15
BY_WORDS = 0.25  # of the cosine. The rest is between vectors.
# An encoder puts a relation close to its opposite and its converse. Where those may be at hand, this
# much of the cosine is for having the same verb or comparative.
BY_HEAD = 0.35
BLOCK = 500
Placed = tuple[np.ndarray, np.ndarray, float]  # one item of `Weights`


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
        found = Weights.identity(own, max(1, self._width))
        new = np.flatnonzero((own < 0) | is_held_out)
        asked = [(features.names[item], int(own[item])) for item in new]
        placed = self._placed.of(asked, partial(self._place, features))
        for item, each in zip(new, placed, strict=True):
            found.places[item], found.weights[item], found.nearness[item] = each
        return found

    @property
    def _width(self) -> int:
        return min(NEAREST, self.words.size - 1)

    @cached_property
    def _placed(self) -> Memo[tuple[str, int], Placed]:
        return Memo()

    def _place(self, features: Embedded, asked: list[tuple[str, int]]) -> Iterator[Placed]:
        """Each name comes with the place of a labelled feature to pass over, or -1."""
        known = self.directions.vectors
        by_words = BY_WORDS if known.shape[1] else 1
        for start in range(0, len(asked), BLOCK):
            block = asked[start : start + BLOCK]
            by_vector = self.directions.like(features.take(name for name, _ in block)) @ known.T
            for (name, own), cosines in zip(block, by_vector, strict=True):
                cosines = (1 - by_words) * cosines + by_words * self.words.cosines(name, phrasing)
                if own >= 0:
                    cosines[own] = -1
                near, heads = self._nearest(name, cosines, self._width)
                among = (1 - by_words) * known[near] @ known[near].T
                among += by_words * self.words.among(near)
                to_item, nearness = cosines[near], cosines[near].max()
                if heads is not None:
                    among += BY_HEAD * ((heads[:, None] == heads) - among)
                    to_item += BY_HEAD * ((heads == relation(name).head) - to_item)
                yield near, kriging_weights(to_item, among, GAMMA, NOISE), nearness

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
