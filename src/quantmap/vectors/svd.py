"""Truncated SVD through the Gram matrix, whose cost does not grow as the counts fill in."""

import numpy as np
from scipy import linalg, sparse
from scipy.linalg.blas import ssyrk
from scipy.sparse.linalg import LinearOperator
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from quantmap.core.errors import QuantmapError
from quantmap.vectors.ppmi import RowBlocks

BLOCK = 32
# Of each eigenvalue. Singular values then err by about the square of this.
RESIDUAL = 1.5e-3
# The float32 Gram matrix cannot tell a singular value this far below the largest from 0.
RANK_TOLERANCE = 1e-4
SPARSE_BELOW = 0.02  # the density under which rare words' rows are quicker left sparse
# Where the matrix is held whole: the density from which rows are quicker dense, and its most memory
# against the Gram matrix's.
DENSE_FROM, ROOM = 0.15, 1.2


# More BLAS threads round differently, and results must not depend on the machine's cores.
@threadpool_limits.wrap(limits=1)
def truncated_svd(matrix: RowBlocks, dimensions: int) -> tuple[np.ndarray, np.ndarray]:
    """U (rows, k) and the k largest singular values; k is `dimensions`, or the rank if lower."""
    if (held := _if_small(matrix)) is None:
        right = _top_eigenvectors(_gram(matrix), dimensions)
        projected = np.vstack([block.astype(np.float32).toarray() @ right for block in matrix()])
    else:

        def product(vectors: np.ndarray) -> np.ndarray:
            vectors = np.ascontiguousarray(vectors)
            return np.asarray(sum(block.T @ (block @ vectors) for block in held))

        shape = held[0].shape[1:] * 2
        gram = LinearOperator(shape, product, product, product, np.float32, product)
        right = _top_eigenvectors(gram, dimensions)
        projected = np.vstack([block @ right for block in held])
    # A last Rayleigh-Ritz step in float64 undoes most of the Gram matrix's rounding.
    projected, right = projected.astype(np.float64), right.astype(np.float64)
    values, rotation = linalg.eigh(projected.T @ projected, right.T @ right)
    if values[-1] <= 0:
        raise QuantmapError("no pair of words has a positive PMI, so there is nothing to reduce")
    kept = np.flatnonzero(values > values[-1] * RANK_TOLERANCE**2)[::-1]
    singular_values = np.sqrt(values[kept])
    left = projected @ (rotation[:, kept] / singular_values)
    left *= np.sign(left[np.abs(left).argmax(axis=0), np.arange(len(kept))])
    return left.astype(np.float32), singular_values


def _if_small(matrix: RowBlocks) -> list[np.ndarray | sparse.csr_array] | None:
    """The whole matrix, if it takes little more memory than its Gram matrix would. Multiplying by
    it twice at each step is then quicker than forming that."""
    blocks, size = list[np.ndarray | sparse.csr_array](), 0
    for block in matrix():
        rows, cells = block.astype(np.float32), block.shape[0] * block.shape[1]
        is_dense = rows.nnz > DENSE_FROM * cells
        if (size := size + (cells if is_dense else 2 * rows.nnz)) > ROOM * rows.shape[1] ** 2:
            return None
        blocks.append(rows.toarray() if is_dense else rows)
    return blocks


def _gram(matrix: RowBlocks) -> np.ndarray:
    gram = None
    for block in tqdm(matrix(), "factorising", unit=" blocks of rows", delay=5, mininterval=5):
        rows, size = block.astype(np.float32), block.shape[1]
        gram = np.zeros((size, size), np.float32, order="F") if gram is None else gram
        if np.mean((np.diff(rows.indptr) / size) ** 2) < SPARSE_BELOW**2:
            upper = sparse.triu(rows.T @ rows)
            gram[upper.row, upper.col] += upper.data
        else:
            gram = ssyrk(1.0, rows.toarray().T, beta=1.0, c=gram, overwrite_c=True)
    assert gram is not None
    for start in range(0, len(gram), 256):  # mirror the upper triangle in place
        gram[start:, start : start + 256] += np.tril(gram[start : start + 256, start:].T, -1)
    return gram


def _top_eigenvectors(gram: np.ndarray | LinearOperator, wanted: int) -> np.ndarray:
    """Block Lanczos with full reorthogonalisation (Golub & Underwood 1977)."""
    size = gram.shape[0]
    wanted = min(wanted, size)
    most = min(size - BLOCK, 8 * wanted + 50 * BLOCK) // BLOCK * BLOCK
    check = 3 * wanted + 6 * BLOCK
    if check < most // 2:
        basis = np.empty((most + BLOCK, size), np.float32)
        basis[:BLOCK] = _orthonormal(np.random.default_rng(0).normal(size=(BLOCK, size)))
        projected = np.zeros((most, most), np.float32)
        for end in range(BLOCK, most + 1, BLOCK):
            known, image = basis[:end], basis[end - BLOCK : end] @ gram
            projected[end - BLOCK : end, :end] = overlap = image @ known.T
            image -= overlap @ known
            fresh = _orthonormal(image)
            basis[end : end + BLOCK] = _orthonormal(fresh - (fresh @ known.T) @ known)
            if end >= check:
                values, vectors = linalg.eigh(projected[:end, :end], driver="evd")
                values, vectors = values[-wanted:], vectors[:, -wanted:]
                residuals = np.linalg.norm(vectors[-BLOCK:].T @ image, axis=1)
                if (residuals <= RESIDUAL * values + 1e-7 * values[-1]).all():
                    return np.asarray(known.T @ vectors)
                check = end + end // 6
    whole = gram if isinstance(gram, np.ndarray) else gram @ np.eye(size, dtype=np.float32)
    return np.asarray(linalg.eigh(whole, subset_by_index=(size - wanted, size - 1))[1])


def _orthonormal(rows: np.ndarray) -> np.ndarray:
    return np.asarray(linalg.qr(rows.T, mode="economic", check_finite=False)[0].T)
