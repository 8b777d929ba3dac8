"""Fitting the Gaussian process.

Kernel weights maximise the marginal likelihood of small blocks of pairs, taken as independent.
With few pairs the dual coefficients come from a Cholesky factorisation. With more they come from
conjugate gradients, which never form the pairs x pairs matrix: as the kernel is a sum of Kronecker
products, each step needs only products of a concepts x features grid with the two small kernels.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import optimize, sparse
from scipy.linalg import blas, lapack
from scipy.sparse.linalg import LinearOperator, cg

from quantmap.core.errors import QuantmapError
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

BLOCK_PAIRS, BLOCKS = 360, 12
STEPS = 15
EXACT_PAIRS = 7000  # their covariance takes 200 MB
LEAST_NOISE = 0.05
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
                (grid := np.zeros((len(vectors), shape[0] * shape[1]), np.float32))[:, given] = (
                    vectors
                )
                totals = (grid := grid.reshape(-1, *shape)).sum(axis=1)
                interaction = (
                    (concept_kernel @ grid @ self.interaction)
                    .reshape(len(grid), -1)
                    .take(asked, axis=1)
                )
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

    blocks = []
    for pairs in _blocks(rows, columns, training.options.seed):
        used, places = np.unique(columns[pairs], return_inverse=True)
        own, among = wordings.take(used), spaces[:, rows[pairs]].take(rows[pairs], axis=2)
        blocks.append(_Block(own.kernels(own), places, among, matches[pairs], targets[pairs, 0]))
    weights = _maximise_likelihood(blocks)
    concept_kernel = np.tensordot(weights.spaces, spaces, 1)
    main_effect, interaction = feature_kernels(weights, wordings, wordings)
    kernel = _Kernel(concept_kernel, main_effect, interaction, matches, rows, columns, weights)

    sides = len(training.concepts), len(training.features)
    is_exact = len(rows) <= EXACT_PAIRS and len(rows) ** 3 < STEP_COST * sides[0] * sides[1] * sum(
        sides
    )
    fit = kernel.fit_exactly if is_exact else kernel.fit_iteratively
    dual_coefficients, held_out = fit(targets, [fold[rows] for fold in training.folds()])
    slopes = (matches * weights.affinity).T @ dual_coefficients
    concept_weights = weights_by_concept(
        dual_coefficients, rows, columns, kernel.main_effect, kernel.interaction
    )
    fitted = GaussianProcess(
        concepts, features, weights, rows, columns, dual_coefficients, slopes, concept_weights
    )
    return fitted, held_out


@dataclass(frozen=True)
class _Block:
    wordings: np.ndarray  # (kernels, features, features), for the block's own features
    columns: np.ndarray  # each pair's place among those
    spaces: np.ndarray  # (spaces, pairs, pairs)
    matches: np.ndarray  # (pairs, spaces)
    target: np.ndarray

    def loss(self, weights: KernelWeights) -> tuple[float, np.ndarray]:
        """The negative log marginal likelihood, and its gradient in the weights."""
        size, (kernels, features, _) = len(self.target), self.wordings.shape
        wordings, spaces = self.wordings.reshape(kernels, -1), self.spaces.reshape(-1, size * size)
        both = (np.array([weights.main_effect, weights.interaction]) @ wordings).reshape(
            2, features, -1
        )
        matrix, interaction = both.take(self.columns, axis=2).take(self.columns, axis=1)
        concept_kernel = np.dot(weights.spaces, spaces).reshape(size, size)
        matrix += interaction * concept_kernel
        matrix += np.dot(self.matches * weights.affinity, self.matches.T)
        matrix.flat[:: size + 1] += weights.noise
        factor = lapack.spotrf(matrix.T, overwrite_a=True)[0]
        solution = lapack.spotrs(factor, self.target)[0]
        value = np.log(factor.diagonal()).sum() + self.target @ solution / 2
        # One triangle with half its diagonal will do, as it only meets symmetric matrices.
        derivative = blas.ssyr(
            -1, solution, a=lapack.spotri(factor, overwrite_c=True)[0], overwrite_a=True
        ).T
        derivative.flat[:: size + 1] /= 2
        by_feature = [
            (self._members @ (self._members @ each).T).ravel()
            for each in (derivative, derivative * concept_kernel)
        ]
        gradient = [
            *(np.array(by_feature) @ wordings.T),
            spaces @ (derivative * interaction).ravel(),
            (np.dot(derivative, self.matches) * self.matches).sum(axis=0),
            [np.trace(derivative)],
        ]
        return float(value), np.concatenate(gradient)

    @cached_property
    def _members(self) -> sparse.csr_array:
        """(features, pairs)"""
        return sparse.csr_array(np.eye(self.wordings.shape[1], dtype=np.float32)[:, self.columns])


def _blocks(rows: np.ndarray, columns: np.ndarray, seed: int) -> list[np.ndarray]:
    """Tiles of the grid, each with enough of a feature's concepts and of a concept's features."""
    random = np.random.default_rng(seed)
    band = random.permutation(rows.max() + 1)[rows] // 60
    is_dense = len(rows) > SPARSE_BELOW * (rows.max() + 1) * (columns.max() + 1)
    order = np.lexsort((columns, band * is_dense))
    blocks = np.array_split(order, -(-len(order) // BLOCK_PAIRS))
    return [blocks[i] for i in random.permutation(len(blocks))[:BLOCKS]]


def _maximise_likelihood(blocks: list[_Block]) -> KernelWeights:
    kernels, spaces = len(blocks[0].wordings), len(blocks[0].spaces)
    sizes = [kernels, kernels, spaces, spaces, 1]
    prior = np.log(np.repeat([0.4 / kernels, 0.4 / kernels, 1 / spaces, 1.0, 0.2], sizes))

    def unpack(logs: np.ndarray) -> KernelWeights:
        parts = np.split(np.exp(logs).astype(np.float32), np.cumsum(sizes)[:-1])
        return KernelWeights(parts[0], parts[1], parts[2], parts[3], float(parts[4][0]))

    def objective(logs: np.ndarray) -> tuple[float, np.ndarray]:
        values, gradients = zip(*(block.loss(unpack(logs)) for block in blocks), strict=True)
        # A broad log-normal prior keeps the weights sensible when the norms are few.
        away = (logs - prior) / 2
        return sum(values) + away @ away / 2, sum(gradients) * np.exp(logs) + away / 2

    bounds = [(-9.0, 3.0)] * (len(prior) - 1) + [(np.log(LEAST_NOISE), 1.0)]
    options = {"maxiter": STEPS, "maxfun": STEPS}
    return unpack(optimize.minimize(objective, prior, jac=True, bounds=bounds, options=options).x)
