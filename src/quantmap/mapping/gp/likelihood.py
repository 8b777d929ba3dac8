"""The kernel's weights that make small blocks of pairs likeliest, with the blocks taken as independent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import optimize, sparse
from scipy.linalg import blas, lapack

from quantmap.mapping.gp.process import KernelWeights
from quantmap.mapping.gp.similarity import Wordings

BLOCK_PAIRS, BLOCKS = 180, 20
BAND = 30  # concepts in a block of a dense grid
STEPS = 15
SMALL_TRIANGLE = 32
LEAST_NOISE = 0.05
DENSE_FROM = 0.05  # the share of annotated cells from which a block spans only some concepts


@dataclass(frozen=True)
class Block:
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
        _invert_triangle(factor)
        precision = lapack.slauum(factor, overwrite_c=True)[0]
        derivative = blas.ssyr(-1, solution, a=precision, overwrite_a=True).T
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


def _invert_triangle(upper: np.ndarray) -> None:
    """In place, by halves. At this size LAPACK's own routine takes three times as long."""
    if (half := len(upper) // 2) < SMALL_TRIANGLE:
        upper[:] = lapack.strtri(upper)[0]
        return
    first, second = upper[:half, :half], upper[half:, half:]
    _invert_triangle(first)
    _invert_triangle(second)
    upper[:half, half:] = -(first @ upper[:half, half:] @ second)


def _tiles(rows: np.ndarray, columns: np.ndarray, seed: int) -> list[np.ndarray]:
    """Of the grid, each with enough of a feature's concepts and of a concept's features."""
    random = np.random.default_rng(seed)
    band = random.permutation(rows.max() + 1)[rows] // BAND
    is_dense = len(rows) > DENSE_FROM * (rows.max() + 1) * (columns.max() + 1)
    order = np.lexsort((columns, band * is_dense))
    blocks = np.array_split(order, -(-len(order) // BLOCK_PAIRS))
    return [blocks[i] for i in random.permutation(len(blocks))[:BLOCKS]]


def maximise_likelihood(
    wordings: Wordings,
    spaces: np.ndarray,
    matches: np.ndarray,
    cells: tuple[np.ndarray, np.ndarray],
    target: np.ndarray,
    seed: int,
) -> KernelWeights:
    blocks, (rows, columns) = [], cells
    for pairs in _tiles(rows, columns, seed):
        used, places = np.unique(columns[pairs], return_inverse=True)
        own, among = wordings.take(used), spaces[:, rows[pairs]].take(rows[pairs], axis=2)
        blocks.append(Block(own.kernels(own), places, among, matches[pairs], target[pairs]))
    kernels = len(blocks[0].wordings)
    sizes = [kernels, kernels, len(spaces), len(spaces), 1]
    prior = np.log(np.repeat([0.4 / kernels, 0.4 / kernels, 1 / len(spaces), 1.0, 0.2], sizes))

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
