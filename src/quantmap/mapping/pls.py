"""Multivariate partial least squares, centred and unscaled, as in R's `pls`.

This is the kernel algorithm (Dayal & MacGregor 1997), run on the small matrix XᵀYYᵀX alone.
Deflating XᵀY is a rank-2 update of that matrix, so no step touches Y's many columns.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import dnrm2, dsymv, dsyr2
from scipy.linalg.lapack import dstev, dsyevr

# A component with less than this share of the first one's covariance is rounding error.
EXHAUSTED = 1e-14
LANCZOS_FROM = 150  # predictors; a full reduction is quicker below this
FEWEST_STEPS, CHECK_EVERY = 12, 6
BROKEN = (
    1e-5  # a step this much shorter than the first has run out of directions, and lost its digits
)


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


def fit_pls(
    x: np.ndarray,
    y: np.ndarray,
    components: int,
    tolerance: float = 1e-13,
    gram: np.ndarray | None = None,
) -> PLS:
    """Fit x (n, p) to y (n, q). Stops early at the rank of x, or once y is explained.

    `tolerance` is that of each component's eigenvalue problem. `gram` is `gram_of` these rows of y.
    """
    x, y = np.asarray(x, np.float64), np.asarray(y, np.float64)
    x_mean, y_mean = x.mean(axis=0), y.mean(axis=0)
    x, basis = x - x_mean, None
    if x.shape[1] > len(x):  # the fit lies in the span of the rows, which is smaller
        basis, triangle = np.linalg.qr(x.T)
        x = triangle.T
    gram = gram_of(y) if gram is None else gram
    xx, moved = x.T @ x, x.T @ (y - y_mean if gram is None else gram)
    # Only its upper triangle is kept up to date.
    cross = np.asfortranarray(moved @ (moved.T if gram is None else x))
    floor = EXHAUSTED * np.trace(cross)
    limit = min(components, len(x) - 1, x.shape[1])
    rotations, x_loadings = np.zeros((2, limit, x.shape[1]))
    variances = np.zeros(limit)
    found, start = 0, np.zeros(len(xx))
    noise = np.random.default_rng(0).normal(size=len(xx)) * 0.3 / len(xx) ** 0.5
    while found < limit and np.trace(cross) > floor:
        # The noise keeps any direction from being missed.
        weight, start = _top_eigenvectors(cross, start + noise, tolerance)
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
    loadings = (rotations @ x.T) @ (y - y_mean) / variances[:found, None]
    return PLS(x_mean, y_mean, rotations if basis is None else rotations @ basis.T, loadings)


def gram_of(y: np.ndarray) -> np.ndarray | None:
    """YYᵀ, where that is smaller than Y. Any centre will do, as it only meets centred X."""
    return np.asarray((y := y - y.mean(axis=0)) @ y.T) if y.shape[1] > len(y) else None


def in_own_span(x: np.ndarray) -> np.ndarray:
    """Turned so as to need no more columns than rows, which changes no fit on some of the rows."""
    return np.asarray(np.linalg.qr(x.T, mode="r")).T if x.shape[1] > len(x) else x


def _top_eigenvectors(matrix: np.ndarray, start: np.ndarray, tolerance: float) -> np.ndarray:
    """The first, and a rough second from which to start on the next component, as rows.

    This is Lanczos's method. ARPACK's takes several times as long, in overheads at this size.
    """
    size = len(matrix)
    if size >= LANCZOS_FROM:
        basis, (diagonal, beside) = np.empty((size // 2 + 1, size)), np.empty((2, size))
        basis[0] = start / np.linalg.norm(start)
        for step in range(1, size // 2):
            # dsymv reads one triangle, which halves the memory traffic that bounds this step.
            known, image = basis[:step], dsymv(1.0, matrix, basis[step - 1])
            overlaps = known @ image
            image -= overlaps @ known
            diagonal[step - 1], beside[step - 1] = overlaps[-1], (length := dnrm2(image))
            if length < BROKEN * diagonal[0]:
                break
            basis[step] = image / length
            if step >= FEWEST_STEPS and step % CHECK_EVERY == 0:
                values, vectors, _ = dstev(diagonal[:step], beside[: step - 1])
                if length * abs(vectors[-1, -1]) < tolerance * values[-1]:
                    return np.asarray(vectors.T[:-3:-1] @ known)
    return np.asarray(dsyevr(matrix, range="I", il=size, iu=size)[1].T.repeat(2, axis=0))
