"""How a modifier changes a kind's shared features, learnt from labelled kinds such as `dead owl`.

A small network predicts each pair's quantifier from the unmodified noun's label; from how that
feature changed in like kinds; and from how well the modifier's words match the feature's. It is
trained with each kind's noun hidden, and for most kinds their modifier too, so that it learns how
far to trust that evidence for modifiers that it has not met.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from quantmap.core.arrays import softmax
from quantmap.mapping.gp.mlp import SoftmaxMLP
from quantmap.quantifiers.logic import expected_rank
from quantmap.quantifiers.scale import ALL, MOST
from quantmap.vectors.space import unit_rows

HIDDEN_MODIFIERS = 0.65  # the share of training kinds that pass for having a new modifier
# Labellers list changes, and overlook some. So an unchanged pair counts for less than a changed one.
UNCHANGED_WEIGHT, ABSENT_WEIGHT = 0.45, 0.1
RIDGE = 0.4


@dataclass(frozen=True)
class Kinds:
    """Modified nouns. The vectors are of unit length."""

    modifiers: np.ndarray  # (kinds, dimensions): the modifier's words
    nouns: np.ndarray  # the noun's
    phrases: np.ndarray  # both together
    before: np.ndarray  # (kinds, shared features): the noun's ranks, from 0 (no) to 4 (all)
    as_noun: np.ndarray  # likewise, of the modifier itself where it is a noun, and else 0

    def take(self, rows: np.ndarray) -> "Kinds":
        return Kinds(*(part[rows] for part in vars(self).values()))


@dataclass(frozen=True)
class Restriction:
    precomputed = ("_coefficients",)
    wordings: np.ndarray  # (shared features, dimensions)
    types: np.ndarray  # of the shared features, as numbers
    kinds: Kinds
    after: np.ndarray  # (kinds, shared features)
    network: SoftmaxMLP | None = None

    def fit(self, seed: int = 0) -> tuple[Self, np.ndarray]:
        """Also returns the ranks that it predicts for its own kinds, with their labels hidden."""
        random, kinds = np.random.default_rng(seed), self.kinds
        is_new = random.random((len(self.after), 1)) < HIDDEN_MODIFIERS
        evidence = self._evidence(kinds, _same(kinds.nouns) | (_same(kinds.modifiers) & is_new))
        weights = np.where(kinds.before > 0, UNCHANGED_WEIGHT, ABSENT_WEIGHT)
        kept = (kinds.before != self.after) | (random.random(weights.shape) < weights)
        network = SoftmaxMLP.fit(evidence[kept], self.after[kept], seed, members=3, updates=700_000)
        return replace(self, network=network), expected_rank(network.probabilities(evidence))

    def predict(self, kinds: Kinds) -> np.ndarray:
        """Probabilities (kinds, shared features, quantifiers)."""
        assert self.network
        return self.network.probabilities(self._evidence(kinds, None))

    def familiarity(self, kinds: Kinds) -> np.ndarray:
        """Each modifier's cosine with the likest in training."""
        return np.asarray((kinds.modifiers @ self.kinds.modifiers.T).max(axis=1))

    def _evidence(self, kinds: Kinds, hidden: np.ndarray | None) -> np.ndarray:
        """(kinds, shared features, predictors)

        `hidden` marks, for each training kind, those that it must not learn from.
        """
        by_modifier, by_shift, by_noun = self._likeness(kinds)
        seen = np.float32(1) if hidden is None else ~hidden
        by_both = (by_modifier + by_shift) / 2
        weights = [
            np.exp(first * (like - 1) + second * (by_noun - 1)) * seen
            for like, first, second in ((by_modifier, 12, 0), (by_both, 10, 3), (by_both, 20, 6))
        ]
        found = [
            *levels(kinds.before),
            (by_modifier * seen).max(axis=1, keepdims=True),
            *(part for each in weights for part in self._from_like_kinds(kinds, each)),
            *self._from_regression(kinds, hidden),
            *self._from_wording(kinds),
            *levels(kinds.as_noun)[:2],
            kinds.as_noun.any(axis=1, keepdims=True),
            self.kinds.before.mean(axis=0),
        ]
        return np.stack(np.broadcast_arrays(*found), -1, dtype=np.float32)

    def _likeness(self, kinds: Kinds) -> list[np.ndarray]:
        """To the training kinds: by modifier, by what it adds to the noun's vector, and by noun."""
        centre = self.kinds.before.mean(axis=0)
        views = [
            (each.modifiers, unit_rows(each.phrases - each.nouns), unit_rows(each.before - centre))
            for each in (kinds, self.kinds)
        ]
        return [(ours @ theirs.T).astype(np.float32) for ours, theirs in zip(*views, strict=True)]

    def _from_like_kinds(self, kinds: Kinds, weights: np.ndarray) -> Iterator[np.ndarray]:
        """Kernel-weighted rates at which the feature, and features like it, rose and fell."""
        change, before = (self.after - self.kinds.before).astype(np.float32), self.kinds.before
        weights = weights / weights.sum(axis=1, keepdims=True)
        for moved, room in (
            (np.maximum(-change, 0), before),
            (np.maximum(change, 0), ALL - before),
        ):
            moved, room = weights @ moved, weights @ room.astype(np.float32)
            yield np.sqrt(moved / (room + 0.05))
            yield np.sqrt(moved @ self._related / (room @ self._related + 0.05))
            yield np.sqrt(moved.sum(axis=1, keepdims=True) / room.sum(axis=1, keepdims=True))
        yield np.sqrt(ALL - np.minimum(room, ALL))

    def _from_regression(self, kinds: Kinds, hidden: np.ndarray | None) -> Iterator[np.ndarray]:
        """Kernel ridge regression of each feature's rise, and of its fall."""
        if hidden is None:
            predicted = self._kernel(kinds) @ self._coefficients
        else:  # Rasmussen & Williams (2006), equation 5.12, for a block of kinds
            precision, predicted = np.linalg.inv(self._covariance()), self._targets()
            for row, block in enumerate(map(np.flatnonzero, hidden)):
                inverse = np.linalg.inv(precision[np.ix_(block, block)])[block == row][0]
                predicted[row] -= inverse @ self._coefficients[block]
        yield from np.split(np.arcsinh(3 * predicted), 2, axis=1)

    def _kernel(self, kinds: Kinds) -> np.ndarray:
        by_modifier, by_shift, by_noun = self._likeness(kinds)
        modifier = np.exp(2 * (by_modifier - 1)) + np.exp(2 * (by_shift - 1))
        phrase = np.exp(2 * (kinds.phrases @ self.kinds.phrases.T - 1))
        return np.asarray(modifier * (0.2 + np.exp(1.5 * (by_noun - 1))) + 0.3 * phrase, np.float32)

    def _covariance(self) -> np.ndarray:
        return self._kernel(self.kinds) + RIDGE * np.eye(len(self.after), dtype=np.float32)

    def _targets(self) -> np.ndarray:
        change = (self.after - self.kinds.before).astype(np.float32)
        return np.hstack([np.maximum(change, 0), np.maximum(-change, 0)])

    @cached_property
    def _coefficients(self) -> np.ndarray:
        return np.linalg.solve(self._covariance(), self._targets())

    def _from_wording(self, kinds: Kinds) -> Iterator[np.ndarray]:
        """`wooden` names `made_of_wood`, which displaces other materials and brings its correlates."""
        gain = (kinds.phrases - kinds.nouns) @ self.wordings.T
        for match in (kinds.modifiers @ self.wordings.T, gain):
            match = match - match.mean(axis=1, keepdims=True)
            best = np.column_stack(
                [match[:, self.types == kind].max(axis=1) for kind in range(self.types.max() + 1)]
            )
            named = softmax(25 * match, axis=1)
            yield from (match, best[:, self.types], match - best[:, self.types])
            yield match.max(axis=1, keepdims=True)
            yield named @ self._means_given - kinds.before
            yield (named * kinds.before).sum(axis=1, keepdims=True)

    @cached_property
    def _means_given(self) -> np.ndarray:
        """(features, features): the mean ranks of the kinds that have each feature."""
        has = (self.after >= MOST).astype(np.float32) + 1e-4
        return np.asarray(has.T @ self.after.astype(np.float32) / has.sum(axis=0)[:, None])

    @cached_property
    def _related(self) -> np.ndarray:
        """(features, features): weights on those that change together, or are worded alike."""
        changes = unit_rows((self.after - self.kinds.before).T.astype(np.float32))
        return np.asarray(softmax(8 * changes @ changes.T + 3 * self.wordings @ self.wordings.T, 0))


def levels(ranks: np.ndarray) -> list[np.ndarray]:
    """How far each rank is past "some", past "no", and so on: 1 at the next quantifier."""
    return [np.clip(ranks - cut, 0, 1) for cut in (2, 0, 1, 3)]


def _same(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors @ vectors.T > 0.999)
