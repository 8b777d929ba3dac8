"""Fitting the Gaussian process.

Kernel weights maximise the marginal likelihood of small blocks of pairs, taken as independent.
With few pairs the dual coefficients come from a Cholesky factorisation. With more they come from
conjugate gradients, which never form the pairs x pairs matrix: as the kernel is a sum of Kronecker
products, each step needs only products of a concepts x features grid with the two small kernels.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import LinearOperator, cg

from quantmap.core.errors import QuantmapError
from quantmap.mapping.gp.process import (
    GAMMA,
    GaussianProcess,
    KernelWeights,
    feature_kernels,
    weights_by_concept,
)
from quantmap.mapping.gp.similarity import affinities, wording_kernels
from quantmap.mapping.kernels import TrainingVectors, rbf
from quantmap.mapping.method import Training

BLOCK_PAIRS, BLOCKS = 360, 12
STEPS = 15
EXACT_PAIRS = 7000  # their covariance takes 200 MB
LEAST_NOISE = 0.05
TOLERANCE, FOLD_TOLERANCE = 5e-3, 2e-2
# Gathering single cells beats a whole matrix product when fewer than this share are annotated.
SPARSE_BELOW = 0.05


@dataclass(frozen=True)
class _Kernel:
    concept_kernel: np.ndarray  # (concepts, concepts)
    main_effect: np.ndarray  # (features, features)
    interaction: np.ndarray
    matches: np.ndarray  # (pairs, spaces)
    rows: np.ndarray
    columns: np.ndarray
    weights: KernelWeights

    def between(self, left: np.ndarray, right: np.ndarray) -> LinearOperator:
        """The noiseless covariance of two sets of pairs, each given as a mask."""
        rows, columns = self.rows[left], self.columns[left]
        shape = len(self.concept_kernel), len(self.main_effect)
        cells = self.rows[right], self.columns[right]
        is_sparse = len(self.rows) < SPARSE_BELOW * shape[0] * shape[1]
        concept_kernel = self.concept_kernel[rows] if is_sparse else self.concept_kernel
        matches, weighted = self.matches[left], self.matches[right] * self.weights.affinity

        def product(vector: np.ndarray) -> np.ndarray:
            grid = sparse.csc_array((vector, cells), shape=shape)
            if is_sparse:
                interaction = np.einsum(
                    "ij,ij->i", concept_kernel, (grid @ self.interaction).T.copy()[columns]
                )
            else:
                interaction = (concept_kernel @ grid.toarray() @ self.interaction)[rows, columns]
            main_effect = (self.main_effect @ grid.sum(axis=0))[columns]
            return np.asarray(interaction + main_effect + matches @ (vector @ weighted))

        return LinearOperator((len(rows), len(cells[0])), product, dtype=np.float32)

    def fit_exactly(self, targets: np.ndarray, folds: list[np.ndarray]) -> tuple[np.ndarray, ...]:
        """The dual coefficients, and each fold's predictions from the others."""
        size = len(self.rows)
        matrix = np.empty((size, size), np.float32)
        for start in range(0, size, 500):
            part = slice(start, start + 500)
            rows, columns = self.rows[part], self.columns[part]
            matrix[part] = self.interaction[columns].take(self.columns, axis=1)
            matrix[part] *= self.concept_kernel[rows].take(self.rows, axis=1)
            matrix[part] += self.main_effect[columns].take(self.columns, axis=1)
            matrix[part] += (self.matches[part] * self.weights.affinity) @ self.matches.T
        matrix[np.diag_indices(size)] += self.weights.noise
        factor, failed = lapack.spotrf(matrix.T, overwrite_a=True)
        if failed:
            raise QuantmapError("the Gaussian process cannot be solved; try --method plsr")
        coefficients = lapack.spotrs(factor, targets)[0]
        precision = lapack.spotri(factor, overwrite_c=True)[0]  # its upper triangle
        held_out = targets.copy()
        for pairs in folds:  # Rasmussen & Williams (2006), equation 5.12, for a block of pairs
            if pairs.any():
                block = precision[np.ix_(pairs, pairs)]
                held_out[pairs] -= lapack.sposv(block, coefficients[pairs])[1]
        return coefficients, held_out

    def fit_iteratively(
        self, targets: np.ndarray, folds: list[np.ndarray]
    ) -> tuple[np.ndarray, ...]:
        held_out = np.zeros_like(targets)
        for pairs in folds:
            solution = self.solve(~pairs, targets, FOLD_TOLERANCE)
            held_out[pairs] = np.array([self.between(pairs, ~pairs) @ s for s in solution.T]).T
        return self.solve(np.ones(len(targets), bool), targets, TOLERANCE), held_out

    def solve(self, pairs: np.ndarray, targets: np.ndarray, tolerance: float) -> np.ndarray:
        signal, noise = self.between(pairs, pairs), np.float32(self.weights.noise)
        matrix = LinearOperator(signal.shape, lambda v: signal @ v + noise * v, dtype=np.float32)
        solutions = []
        for target in targets[pairs].T:
            solution, failed = cg(matrix, target, rtol=tolerance, maxiter=3000)
            if failed:
                raise QuantmapError("the Gaussian process did not converge; try --method plsr")
            solutions.append(solution)
        return np.array(solutions, np.float32).T


def fit_process(training: Training, targets: np.ndarray) -> tuple[GaussianProcess, np.ndarray]:
    """Fit standardised `targets` (pairs, targets), the first of which sets the kernel's weights.

    Also returns each pair's prediction with its concept held out, for calibration.
    """
    concepts, features = (
        TrainingVectors.of(training.concepts),
        TrainingVectors.of(training.features),
    )
    rows, columns = training.norms.cells(training.concepts.names, training.features.names)
    spaces = rbf(concepts.cosines(training.concepts), GAMMA)
    wordings = list(wording_kernels(features, training.features))
    matches = affinities(concepts, training.concepts, features, training.features)
    matches, targets = matches[:, rows, columns].T, targets.astype(np.float32)

    blocks = [
        _Block(
            np.array([kernel[columns[pairs]][:, columns[pairs]] for kernel in wordings]),
            spaces[:, rows[pairs]][:, :, rows[pairs]],
            matches[pairs],
            targets[pairs, 0],
        )
        for pairs in _blocks(rows, columns, training.options.seed)
    ]
    weights = _maximise_likelihood(blocks)
    concept_kernel = np.tensordot(weights.spaces, spaces, 1)
    kernel = _Kernel(
        concept_kernel, *feature_kernels(weights, wordings), matches, rows, columns, weights
    )

    del wordings, blocks  # large, and so is the covariance
    fit = kernel.fit_exactly if len(rows) <= EXACT_PAIRS else kernel.fit_iteratively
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
    wordings: np.ndarray  # (kernels, pairs, pairs)
    spaces: np.ndarray  # (spaces, pairs, pairs)
    matches: np.ndarray  # (pairs, spaces)
    target: np.ndarray

    def loss(self, weights: KernelWeights) -> tuple[float, np.ndarray]:
        """The negative log marginal likelihood, and its gradient in the weights."""
        main_effect, interaction = np.tensordot(
            [weights.main_effect, weights.interaction], self.wordings, 1
        )
        concept_kernel = np.tensordot(weights.spaces, self.spaces, 1)
        matrix = (
            main_effect
            + interaction * concept_kernel
            + (self.matches * weights.affinity) @ self.matches.T
        )
        matrix[np.diag_indices_from(matrix)] += weights.noise
        factor = lapack.spotrf(matrix)[0]
        inverse = lapack.spotri(factor)[0]
        inverse = np.ascontiguousarray(inverse + np.triu(inverse, 1).T)
        solution = inverse @ self.target
        derivative = (inverse - np.outer(solution, solution)) / 2
        gradient = [
            np.tensordot(self.wordings, derivative),
            np.tensordot(self.wordings, derivative * concept_kernel),
            np.tensordot(self.spaces, derivative * interaction),
            ((derivative @ self.matches) * self.matches).sum(axis=0),
            [np.trace(derivative)],
        ]
        value = np.log(factor.diagonal()).sum() + self.target @ solution / 2
        return float(value), np.concatenate(gradient)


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
