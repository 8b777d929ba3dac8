"""Multivariate partial least squares, centred and unscaled, as in R's `pls`.

This is the kernel algorithm (Dayal & MacGregor 1997), run on the small matrix XᵀYYᵀX alone.
Deflating XᵀY is a rank-2 update of that matrix, so no step touches Y's many columns.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.linalg.blas import dsymv, dsyr2
from scipy.linalg.lapack import dsyevr
from scipy.sparse.linalg import LinearOperator, eigsh

# A component with less than this share of the first one's covariance is rounding error.
EXHAUSTED = 1e-14
LANCZOS_FROM = 150  # predictors; a full reduction is quicker below this


@dataclass(frozen=True)
class PLS:
    x_mean: np.ndarray  # (p,)
    y_mean: np.ndarray  # (q,)
    rotations: np.ndarray  # (components, p): from centred X to scores
    loadings: np.ndarray  # (components, q): from scores to centred Y

    def scores(self, x: np.ndarray) -> np.ndarray:
        return np.asarray((x - self.x_mean) @ self.rotations.T)

    def predict(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(self.scores(x) @ self.loadings + self.y_mean)


def fit_pls(x: np.ndarray, y: np.ndarray, components: int, tolerance: float = 1e-13) -> PLS:
    """Fit x (n, p) to y (n, q). Stops early at the rank of x, or once y is explained.

    `tolerance` is that of each component's eigenvalue problem.
    """
    x, y = np.asarray(x, np.float64), np.asarray(y, np.float64)
    x_mean, y_mean = x.mean(axis=0), y.mean(axis=0)
    x, y = x - x_mean, y - y_mean
    basis = None
    if x.shape[1] > len(x):  # the fit lies in the span of the rows, which is smaller
        basis, triangle = np.linalg.qr(x.T)
        x = triangle.T
    xx, xy = x.T @ x, x.T @ y
    cross = np.asfortranarray(xy @ xy.T)  # only its upper triangle is kept up to date
    floor = EXHAUSTED * np.trace(cross)
    limit = min(components, len(x) - 1, x.shape[1])
    rotations, x_loadings = np.zeros((2, limit, x.shape[1]))
    variances = np.zeros(limit)
    found = 0
    while found < limit and np.trace(cross) > floor:
        weight = _top_eigenvector(cross, tolerance)
        rotation = weight - (x_loadings[:found] @ weight) @ rotations[:found]
        image = xx @ rotation
        variance = rotation @ image
        loading = image / variance
        pulled = dsymv(1.0, cross, rotation)
        pulled -= loading * (rotation @ pulled / 2)
        cross = dsyr2(-1.0, loading, pulled, a=cross, overwrite_a=True)
        rotations[found], x_loadings[found], variances[found] = rotation, loading, variance
        found += 1
    rotations = rotations[:found]
    loadings = rotations @ xy / variances[:found, None]
    return PLS(x_mean, y_mean, rotations if basis is None else rotations @ basis.T, loadings)


def _top_eigenvector(matrix: np.ndarray, tolerance: float) -> np.ndarray:
    size = len(matrix)
    if size < LANCZOS_FROM:
        return np.asarray(dsyevr(matrix, range="I", il=size, iu=size)[1][:, 0])
    # dsymv reads one triangle, which halves the memory traffic that bounds this step.
    product = LinearOperator(matrix.shape, partial(dsymv, 1.0, matrix), dtype=matrix.dtype)
    start = np.random.default_rng(0).normal(size=size)
    return np.asarray(eigsh(product, 1, which="LA", v0=start, ncv=16, tol=tolerance)[1][:, 0])
