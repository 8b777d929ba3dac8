"""Fitting the Gaussian process.

With few pairs the dual coefficients come from a Cholesky factorisation. With more, or on a full grid,
they come from conjugate gradients, which never form the pairs x pairs matrix: as the kernel is a sum
of Kronecker products, a step only multiplies a concepts x features grid by two small kernels.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import LinearOperator, cg

from quantmap.core.errors import QuantmapError
from quantmap.mapping.gp.likelihood import maximise_likelihood
from quantmap.mapping.gp.process import (
    GAMMA,
    GaussianProcess,
    KernelWeights,
    feature_kernels,
    weights_by_concept,
)
from quantmap.mapping.gp.similarity import Wordings, affinities
from quantmap.mapping.kernels import TrainingVectors, rbf
from quantmap.mapping.method import Training

EXACT_PAIRS = 9000  # their covariance takes 320 MB, of which half is touched
TOLERANCE, FOLD_TOLERANCE = 2e-3, 2e-2
ROWS_AT_ONCE = 64
STEP_COST = 20_000  # times the work of a step on the whole grid, against the cube of the pairs
# Gathering single cells beats a whole matrix product when fewer than this share are annotated.
SPARSE_BELOW = 0.05
Product = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class _Kernel:
    concept_kernel: np.ndarray  # (concepts, concepts)
    main_effect: np.ndarray  # (features, features)
    interaction: np.ndarray
    matches: np.ndarray  # (pairs, spaces)
    rows: np.ndarray
    columns: np.ndarray
    weights: KernelWeights

    def between(self, left: np.ndarray, right: np.ndarray) -> Product:
        """Multiplying by the noiseless covariance of two sets of pairs, each given as a mask."""
        rows, columns = self.rows[left], self.columns[left]
        shape = len(self.concept_kernel), len(self.main_effect)
        cells = self.rows[right], self.columns[right]
        asked, given = (np.ravel_multi_index(each, shape) for each in ((rows, columns), cells))
        is_sparse = len(self.rows) < SPARSE_BELOW * shape[0] * shape[1]
        concept_kernel = self.concept_kernel[rows] if is_sparse else self.concept_kernel
        matches, weighted = self.matches[left], self.matches[right] * self.weights.affinity

        def product(vectors: np.ndarray) -> np.ndarray:
            """Of a row for each target."""
            if is_sparse:
                grids = [sparse.csc_array((vector, cells), shape=shape) for vector in vectors]
                totals = np.array([grid.sum(axis=0) for grid in grids])
                interaction = np.array(
                    [
                        np.einsum(
                            "ij,ij->i", concept_kernel, (grid @ self.interaction).T.copy()[columns]
                        )
                        for grid in grids
                    ]
                )
            else:
                grid = np.zeros((len(vectors), *shape), np.float32)
                grid.reshape(len(grid), -1)[:, given] = vectors
                totals, spread = grid.sum(axis=1), concept_kernel @ grid @ self.interaction
                interaction = spread.reshape(len(grid), -1).take(asked, axis=1)
            return np.asarray(
                interaction
                + (totals @ self.main_effect).take(columns, axis=1)
                + vectors @ weighted @ matches.T
            )

        return product

    def fit_exactly(self, targets: np.ndarray, folds: list[np.ndarray]) -> tuple[np.ndarray, ...]:
        """The dual coefficients, and each fold's predictions from the others."""
        size = len(self.rows)
        matrix = np.empty((size, size), np.float32)  # only its lower triangle is filled in, or read
        for start in range(0, size, ROWS_AT_ONCE):
            part, upto = slice(start, start + ROWS_AT_ONCE), slice(start + ROWS_AT_ONCE)
            rows, columns = self.rows[part], self.columns[part]
            found = self.interaction[columns].take(self.columns[upto], axis=1)
            found *= self.concept_kernel[rows].take(self.rows[upto], axis=1)
            found += self.main_effect[columns].take(self.columns[upto], axis=1)
            affinity = np.dot(self.matches[part] * self.weights.affinity, self.matches[upto].T)
            np.add(found, affinity, out=matrix[part, upto])
        matrix[np.diag_indices(size)] += self.weights.noise
        factor, failed = lapack.spotrf(matrix.T, overwrite_a=True, clean=False)
        if failed:
            raise QuantmapError("the Gaussian process cannot be solved; try --method plsr")
        coefficients, masks = lapack.spotrs(factor, targets)[0], np.array(folds)[:, None]

        def precision_within_folds(vectors: np.ndarray) -> np.ndarray:
            spread = (vectors * masks).reshape(-1, size)
            solved = lapack.spotrs(factor, spread.T, overwrite_b=True)[0].T
            return np.asarray((solved.reshape(len(masks), *vectors.shape) * masks).sum(axis=0))

        # Rasmussen & Williams (2006), equation 5.12, for a block of pairs. The system is so well
        # conditioned that a few steps cost less than inverting the covariance would.
        return coefficients, targets - _solve(precision_within_folds, coefficients, FOLD_TOLERANCE)

    def fit_by_feature(
        self, targets: np.ndarray, folds: list[np.ndarray]
    ) -> tuple[np.ndarray, ...]:
        """Where all concepts are alike, a feature's pairs count as their mean, with less noise."""
        kernel = self.main_effect + self.concept_kernel[0, 0] * self.interaction
        noise, ones = np.float32(self.weights.noise), np.ones(len(targets), np.float32)
        members = sparse.csr_array((ones, (self.columns, range(len(targets)))))

        def predicted(pairs: np.ndarray) -> np.ndarray:
            counts = members @ pairs
            seen = np.flatnonzero(counts)
            matrix = (across := kernel[seen]).take(seen, axis=1)
            matrix[np.diag_indices(len(seen))] += noise / counts[seen]
            means = (members @ (targets * pairs[:, None]))[seen] / counts[seen, None]
            solved = lapack.sposv(matrix.T, means, overwrite_a=True)[1]
            return np.asarray(across.T @ solved)[self.columns]

        held_out = np.zeros_like(targets)
        for pairs in folds:
            held_out[pairs] = predicted(~pairs)[pairs]
        return (targets - predicted(ones > 0)) / noise, held_out

    def fit_iteratively(
        self, targets: np.ndarray, folds: list[np.ndarray]
    ) -> tuple[np.ndarray, ...]:
        held_out = np.zeros_like(targets)
        for pairs in folds:
            solution = self.solve(~pairs, targets, FOLD_TOLERANCE)
            held_out[pairs] = self.between(pairs, ~pairs)(solution.T).T
        return self.solve(np.ones(len(targets), bool), targets, TOLERANCE), held_out

    def solve(self, pairs: np.ndarray, targets: np.ndarray, tolerance: float) -> np.ndarray:
        signal, noise = self.between(pairs, pairs), np.float32(self.weights.noise)
        return _solve(lambda vectors: signal(vectors) + noise * vectors, targets[pairs], tolerance)


def _solve(product: Product, targets: np.ndarray, tolerance: float) -> np.ndarray:
    """By conjugate gradients, with all the targets as one long vector."""
    shape, size = targets.T.shape, targets.size
    matrix = LinearOperator(
        (size, size), lambda v: product(v.reshape(shape)).ravel(), dtype=np.float32
    )
    solution, failed = cg(matrix, targets.T.ravel(), rtol=tolerance, maxiter=3000)
    if failed:
        raise QuantmapError("the Gaussian process did not converge; try --method plsr")
    return np.asarray(solution.reshape(shape).T)


def fit_process(training: Training, targets: np.ndarray) -> tuple[GaussianProcess, np.ndarray]:
    """Fit standardised `targets` (pairs, targets), the first of which sets the kernel's weights.

    Also returns each pair's prediction with its concept held out, for calibration.
    """
    concepts, features = (
        TrainingVectors.of(training.concepts),
        TrainingVectors.of(training.features),
    )
    rows, columns = training.norms.cells(training.concepts.names, training.features.names)
    spaces, wordings = rbf(concepts.among, GAMMA), Wordings.of(features, training.features)[0]
    matches = affinities(concepts, training.concepts, features, training.features)
    matches, targets = matches[:, rows, columns].T, targets.astype(np.float32)

    weights = maximise_likelihood(
        wordings, spaces, matches, (rows, columns), targets[:, 0], training.options.seed
    )
    concept_kernel = np.tensordot(weights.spaces, spaces, 1)
    main_effect, interaction = feature_kernels(weights, wordings, wordings)
    kernel = _Kernel(concept_kernel, main_effect, interaction, matches, rows, columns, weights)

    sides = len(training.concepts), len(training.features)
    is_exact = len(rows) <= EXACT_PAIRS and len(rows) ** 3 < STEP_COST * sides[0] * sides[1] * sum(
        sides
    )
    fit = kernel.fit_exactly if is_exact else kernel.fit_iteratively
    fit = fit if concepts.centres else kernel.fit_by_feature
    dual_coefficients, held_out = fit(targets, [fold[rows] for fold in training.folds()])
    slopes = (matches * weights.affinity).T @ dual_coefficients
    concept_weights = weights_by_concept(
        dual_coefficients, rows, columns, kernel.main_effect, kernel.interaction
    )
    fitted = GaussianProcess(
        concepts, features, weights, rows, columns, dual_coefficients, slopes, concept_weights
    )
    return fitted, held_out
