"""Estimating a concept's vector in a space that lacks it, from the spaces that have it."""

from functools import cache

import numpy as np

from quantmap.mapping.kernels import TrainingVectors, rbf
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.space import unit_rows

RIDGE = 0.1
FAR_SHARE = 0.03
MOST_KNOWN, NEAREST = 3000, 300  # among more known concepts, an item is placed by its nearest alone


def impute(items: Embedded, known: Embedded) -> Embedded:
    """Fill the gaps in `items` by kernel ridge regression over the `known` concepts."""
    present = np.array([items.has(space) for space in items.vectors]).T
    if present.all():
        return items
    if len(known) > MOST_KNOWN:
        return _impute_locally(items, known, present)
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


def _impute_locally(items: Embedded, known: Embedded, present: np.ndarray) -> Embedded:
    filled = {space: vectors.copy() for space, vectors in items.vectors.items()}
    spaces = np.array(list(filled))
    units = cache(lambda space: np.nan_to_num(unit_rows(known.vectors[space])))
    is_whole = np.all([known.has(space) for space in spaces], axis=0)
    for row in np.flatnonzero(~present.all(axis=1)):
        item, nearness = items.take([items.names[row]]), np.zeros(len(known))
        for space in spaces[present[row]]:
            nearness += units(space) @ unit_rows(item.vectors[space])[0]
        near = np.lexsort((-nearness, ~is_whole))[:NEAREST]
        for space, vectors in impute(
            item, known.take(known.names[n] for n in near)
        ).vectors.items():
            filled[space][row] = vectors[0]
    return Embedded(items.names, filled)


def is_far(items: Embedded, known: Embedded) -> np.ndarray:
    """Whether the known concepts pin each item down less well than almost any of their own."""
    ranks = np.full((len(known.vectors), len(items)), np.nan)
    for rank, space in zip(ranks, known.vectors, strict=True):
        if (has := items.has(space)).any():
            vectors = unit_rows(known.vectors[space][known.has(space)])
            inverse = np.linalg.inv(rbf(vectors @ vectors.T, 1) + RIDGE * np.eye(len(vectors)))
            near = rbf(unit_rows(items.vectors[space][has]) @ vectors.T, 1)
            # A Gaussian process's variance at each word, and at each concept left out.
            variances = 1 + RIDGE - (near @ inverse * near).sum(axis=1)
            rank[has] = np.mean(1 / inverse.diagonal() > variances[:, None], axis=1)
    return np.asarray(np.nanmean(ranks, axis=0) < FAR_SHARE)
