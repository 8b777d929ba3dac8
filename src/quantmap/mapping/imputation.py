"""Estimating a concept's vector in a space that lacks it, from the spaces that have it."""

import numpy as np

from quantmap.mapping.kernels import TrainingVectors, rbf
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.space import unit_rows

RIDGE = 0.1


def impute(items: Embedded, known: Embedded) -> Embedded:
    """Fill the gaps in `items` by kernel ridge regression over the `known` concepts."""
    present = np.array([items.has(space) for space in items.vectors]).T
    if present.all():
        return items
    trained = TrainingVectors.of(known)
    cosines, among = trained.cosines(items), trained.cosines(known)
    filled = {space: vectors.copy() for space, vectors in items.vectors.items()}
    for pattern in np.unique(present[~present.all(axis=1)], axis=0):
        rows = (present == pattern).all(axis=1)
        near, kernel = (rbf(c[pattern].mean(axis=0), 1) for c in (cosines[:, rows], among))
        np.fill_diagonal(kernel, 1 + RIDGE)
        for space in np.array(list(filled))[~pattern]:
            has = known.has(space)
            vectors, centre = known.vectors[space][has], trained.centres[space]
            weights = np.linalg.solve(kernel[has][:, has], near[:, has].T).T
            directions = unit_rows(centre + weights @ (unit_rows(vectors) - centre))
            filled[space][rows] = directions * np.linalg.norm(vectors, axis=1).mean()
    return Embedded(items.names, filled)
