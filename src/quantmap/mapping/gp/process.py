"""A Gaussian process over annotated (concept, feature) pairs.

The covariance of two pairs is

    main_effect(f, f') + interaction(f, f') * concepts(c, c') + affinities + noise

where `main_effect` and `interaction` are weighted sums of the wording kernels, and `concepts` is one of
a Gaussian kernel for each space. `solver` finds the weights and the coefficients.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from quantmap.mapping.gp.similarity import affinities, by_feature, wording_kernels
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
            kernels = feature_kernels(self.weights, wording_kernels(self.features, unseen))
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

    A row for each training concept, from the interaction; then one from the main effect.
    """
    tables = []
    for target in dual_coefficients.T:
        grid = sparse.csr_array((target, (rows, columns)))
        tables.append(np.vstack([grid @ interaction.T, main_effect @ grid.sum(axis=0)]))
    return np.array(tables, np.float32)


def feature_kernels(
    weights: KernelWeights, kernels: Iterable[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The main_effect and the interaction kernel between features."""
    main_effect = interaction = np.zeros((), np.float32)
    for kernel, first, second in zip(
        kernels, weights.main_effect, weights.interaction, strict=True
    ):
        main_effect, interaction = main_effect + first * kernel, interaction + second * kernel
    return main_effect, interaction
