"""A Gaussian process over annotated (concept, feature) pairs.

The covariance of two pairs is

    main_effect(f, f') + interaction(f, f') * concepts(c, c') + affinities + noise

where `main_effect` and `interaction` are weighted sums of the wording kernels, and `concepts` is one of
a Gaussian kernel for each space. `likelihood` finds the weights, and `solver` the coefficients.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from quantmap.mapping.gp.similarity import Wordings, affinities, by_feature
from quantmap.mapping.kernels import TrainingVectors, rbf
from quantmap.vectors.embedded import Embedded

GAMMA = 1.5


@dataclass(frozen=True)
class KernelWeights:
    main_effect: np.ndarray  # (wording kernels,)
    interaction: np.ndarray  # (wording kernels,)
    spaces: np.ndarray  # (spaces,)
    affinity: np.ndarray  # (spaces,)
    noise: float


@dataclass(frozen=True)
class GaussianProcess:
    concepts: TrainingVectors
    features: TrainingVectors
    weights: KernelWeights
    rows: np.ndarray  # each training pair's concept
    columns: np.ndarray  # and feature
    dual_coefficients: np.ndarray  # (pairs, targets)
    slopes: np.ndarray  # (spaces, targets), on the affinities
    concept_weights: np.ndarray  # `weights_by_concept`, for the training features

    def predict(self, concepts: Embedded, features: Embedded) -> np.ndarray:
        """The posterior mean, (concepts, features, targets)."""

        def compute(unseen: Embedded) -> np.ndarray:
            kernels = feature_kernels(self.weights, *Wordings.of(self.features, unseen)[::-1])
            return weights_by_concept(self.dual_coefficients, self.rows, self.columns, *kernels)

        concept_weights = by_feature(self.features, self.concept_weights, features, compute)
        concept_kernel = np.tensordot(
            self.weights.spaces, rbf(self.concepts.cosines(concepts), GAMMA), 1
        )
        means = concept_kernel @ concept_weights[:, :-1] + concept_weights[:, -1:]
        matches = affinities(self.concepts, concepts, self.features, features)
        return np.moveaxis(means, 0, -1) + np.tensordot(matches, self.slopes, (0, 0))


def weights_by_concept(
    dual_coefficients: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    main_effect: np.ndarray,
    interaction: np.ndarray,
) -> np.ndarray:
    """(targets, concepts + 1, features): the dual coefficients times the feature kernels.

    A row for each training concept, from the interaction; then one from the main effect. Those
    two kernels are training features x features.
    """
    tables = []
    for target in dual_coefficients.T:
        grid = sparse.csr_array((target, (rows, columns)))
        tables.append(np.vstack([grid @ interaction, grid.sum(axis=0) @ main_effect]))
    return np.array(tables, np.float32)


def feature_kernels(weights: KernelWeights, known: Wordings, asked: Wordings) -> np.ndarray:
    """(2, known, asked): the main effect's kernel between features, and the interaction's."""
    found, both = (
        np.empty((2, known.size, asked.size), np.float32),
        [weights.main_effect, weights.interaction],
    )
    for rows in known.blocks():
        # Among the training features the kernels are symmetric, so half is worked out.
        columns = slice(rows.stop if asked is known else None)
        found[:, rows, columns] = np.tensordot(
            both, known.take(rows).kernels(asked.take(columns)), 1
        )
        if asked is known:
            found[:, : rows.start, rows] = found[:, rows, : rows.start].mT
    return found
