"""How a modifier changes any feature beyond the shared ones, from what it does to those.

Each such feature is regressed on the shared ones across concepts, which turns the kind's changes
on them into an expected change on it. A logit weighs that against how well the words match.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from quantmap.context.restricted import Kinds, levels
from quantmap.core.arrays import softmax
from quantmap.mapping.kriging.filling import Filled
from quantmap.mapping.kriging.link import Link
from quantmap.mapping.kriging.scale import from_bytes
from quantmap.mapping.kriging.weights import Weights
from quantmap.quantifiers.scale import ALL

RIDGE, SAMPLE = 0.1, 2000  # of the regression, and the concepts that it is fitted on
SHARPNESS = 12  # of the weights on shared features that are worded like the one asked about
BLOCK = 2000


class Pairs(NamedTuple):
    """Of a kind and a feature."""

    rows: np.ndarray
    columns: np.ndarray
    before: np.ndarray  # the unmodified noun's rank


class Features(NamedTuple):
    wordings: np.ndarray  # unit vectors
    weights: Weights  # on the table's features


@dataclass(frozen=True)
class Further:
    slopes: np.ndarray  # (the table's features, shared features)
    shared_wordings: np.ndarray
    link: Link | None = None

    @classmethod
    def untrained(cls, filled: Filled, shared_wordings: np.ndarray) -> Self:
        step = 1 + len(filled.concepts) // SAMPLE
        centred = filled.profiles[::step] - filled.profiles[::step].mean(axis=0)
        covariance = centred.T @ centred + RIDGE * len(centred) * np.eye(filled.shared)
        projection = np.linalg.solve(covariance, centred.T).astype(np.float32)
        blocks = np.array_split(filled.values[::step, :, 0].T, 1 + len(filled.features) // BLOCK)
        return cls(np.vstack([from_bytes(each) @ projection.T for each in blocks]), shared_wordings)

    def predict(
        self, kinds: Kinds, after: np.ndarray, features: Features, pairs: Pairs
    ) -> np.ndarray:
        assert self.link
        return self.link.probabilities(self.predictors(kinds, after, features, pairs))

    def predictors(
        self, kinds: Kinds, after: np.ndarray, features: Features, pairs: Pairs
    ) -> np.ndarray:
        """`after` has the kinds' ranks on the shared features."""
        places, weights, _ = features.weights
        width = weights.any(axis=0).sum()
        slopes = np.array(
            [w[:width] @ self.slopes[p[:width]] for p, w in zip(places, weights, strict=True)]
        )
        alike = softmax(SHARPNESS * features.wordings @ self.shared_wordings.T, axis=1)
        blocks = np.array_split(np.arange(len(pairs.rows)), 1 + len(pairs.rows) // BLOCK)
        return np.vstack(
            [
                _predictors(
                    kinds.take(pairs.rows[block]),
                    after[pairs.rows[block]],
                    pairs.before[block],
                    *(part[pairs.columns[block]] for part in (slopes, alike, features.wordings)),
                )
                for block in blocks
            ]
        )


def _predictors(
    kinds: Kinds,
    after: np.ndarray,
    before: np.ndarray,
    slopes: np.ndarray,
    alike: np.ndarray,
    wordings: np.ndarray,
) -> np.ndarray:
    """Everything has a row for each pair."""

    def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.asarray(np.einsum("ij,ij->i", first, second))

    change = after - kinds.before
    expected, falls, rises = dot(change, slopes), (-change).clip(0), change.clip(0)
    evidence = np.column_stack(
        [
            np.arcsinh(3 * expected.clip(0)),
            np.arcsinh(3 * (-expected).clip(0)),
            dot(falls, alike) / (dot(kinds.before, alike) + 0.1),
            np.sqrt(dot(rises, alike)),
            dot(after, alike),
            falls.sum(axis=1) / (kinds.before.sum(axis=1) + 1),
            *(
                dot(each, wordings)
                for each in (kinds.modifiers, kinds.phrases - kinds.nouns, kinds.nouns)
            ),
        ]
    )
    has = before[:, None] / ALL
    return np.column_stack(
        [*levels(before), np.log(before + 0.05), evidence * has, evidence * (1 - has)]
    )
