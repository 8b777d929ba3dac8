"""A Gaussian process over annotated (concept, feature) pairs.

The covariance of two pairs is

    general(f, f') + specific(f, f') * concepts(c, c') + affinities + noise

where `general` and `specific` are weighted sums of the wording kernels, and `concepts` is one of
a Gaussian kernel for each space. `solver` finds the weights and the coefficients.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from quantmap.mapping.frame import Frame, rbf
from quantmap.mapping.gp.similarity import affinities, by_feature, wording_kernels
from quantmap.vectors.embedded import Embedded

SHARPNESS = 1.5


@dataclass(frozen=True)
class KernelWeights:
    general: np.ndarray  # (wording kernels,)
    specific: np.ndarray  # (wording kernels,)
    spaces: np.ndarray  # (spaces,)
    affinity: np.ndarray  # (spaces,)
    noise: float


@dataclass(frozen=True)
class Process:
    concepts: Frame
    features: Frame
    weights: KernelWeights
    rows: np.ndarray  # each training pair's concept
    columns: np.ndarray  # and feature
    coefficients: np.ndarray  # (pairs, targets)
    slopes: np.ndarray  # (spaces, targets), on the affinities
    spread: np.ndarray  # `spread_coefficients` for the training features

    def predict(self, concepts: Embedded, features: Embedded) -> np.ndarray:
        """The posterior mean, (concepts, features, targets)."""

        def compute(unseen: Embedded) -> np.ndarray:
            kernels = mix(self.weights, wording_kernels(self.features, unseen))
            return spread_coefficients(self.coefficients, self.rows, self.columns, *kernels)

        spread = by_feature(self.features, self.spread, features, compute)
        near = np.tensordot(self.weights.spaces, rbf(self.concepts.cosines(concepts), SHARPNESS), 1)
        means = near @ spread[:, :-1] + spread[:, -1:]
        matches = affinities(self.concepts, concepts, self.features, features)
        return np.moveaxis(means, 0, -1) + np.tensordot(matches, self.slopes, (0, 0))


def spread_coefficients(
    coefficients: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    general: np.ndarray,
    specific: np.ndarray,
) -> np.ndarray:
    """(targets, concepts + 1, features): each concept's pull on a feature, then that of all."""
    tables = []
    for target in coefficients.T:
        grid = sparse.csr_array((target, (rows, columns)))
        tables.append(np.vstack([grid @ specific.T, general @ grid.sum(axis=0)]))
    return np.array(tables, np.float32)


def mix(weights: KernelWeights, kernels: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The general and the specific kernel between features."""
    general = specific = np.zeros((), np.float32)
    for kernel, first, second in zip(kernels, weights.general, weights.specific, strict=True):
        general, specific = general + first * kernel, specific + second * kernel
    return general, specific
