"""Evidence that a concept has a feature, from the training concepts that it was listed for."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from quantmap.core.arrays import softmax
from quantmap.mapping.gp.similarity import Wordings
from quantmap.mapping.kernels import TrainingVectors, rbf
from quantmap.vectors.embedded import Embedded

TINY = 1e-4
NEGLIGIBLE = 1e-20  # smaller weights would give subnormal products, which are very slow
# The places of the predictors that are also read on their own.
LOG_RATE, TIMES_LISTED, SUPPORT = 0, 1, -1


def paraphrase_listings(
    trained: TrainingVectors, listed: np.ndarray, features: Embedded
) -> np.ndarray:
    """(kernels, training concepts, features): how much each lists something like each feature."""
    (asked, known), listings, parts = (
        Wordings.of(trained, features),
        sparse.csr_array(listed, dtype=np.float32),
        [],
    )
    for block in map(asked.take, asked.blocks()):
        kernels = [(known.terms[0] @ block.terms[0].T).toarray() ** 2]
        # A space that lacks most features' words cannot say which are paraphrases.
        for space in (space for space, has in enumerate(known.has) if has.mean() > 0.5):
            kernels += [near := known.near(block, space, 4), near * near]
        parts.append([listings @ kernel for kernel in kernels])
    return np.concatenate(parts, axis=-1)


@dataclass(frozen=True)
class TrainingListings:
    """What the training concepts say of some features."""

    among: np.ndarray  # cosines, (spaces, concepts, concepts)
    listed: np.ndarray  # (concepts, features)
    paraphrases: np.ndarray  # (kernels, concepts, features)
    matches: np.ndarray  # affinities, (spaces, concepts, features)


def predictors(
    cosines: np.ndarray,
    matches: np.ndarray,
    listings: TrainingListings,
    kept: np.ndarray,
    groups: np.ndarray,
    cells: np.ndarray,
) -> np.ndarray:
    """(cells, predictors). `cells` masks concepts x features.

    `cosines` is (spaces, concepts, training concepts), and `matches` the concepts' affinities. Each
    concept is judged from the training concepts that `kept` marks in the row of its group.
    """
    own, is_kept = sparse.csr_array(listings.listed, dtype=np.float32), kept[groups]
    weights, sizes = kept.astype(np.float32), kept.sum(axis=1, keepdims=True, dtype=np.float32)
    counts, places = weights @ own, None if cells.all() else np.flatnonzero(cells)

    def at(grid: np.ndarray) -> np.ndarray:
        flat = grid.reshape(*grid.shape[:-2], -1)
        return flat if places is None else flat.take(places, axis=-1)

    def by_group(table: np.ndarray) -> np.ndarray:
        return at(table.take(groups, axis=-2))

    found = [by_group(np.log((counts + 0.5) / sizes)), by_group(np.minimum(counts, 2))]

    # Kernel ridge regression of the listings, in each space and in all of them together.
    overall, among = cosines.mean(axis=0), listings.among.mean(axis=0)
    for query, known in (*zip(cosines, listings.among, strict=True), (overall, among)):
        is_repeat = query is overall and len(cosines) == 1
        found.append(
            found[-1]
            if is_repeat
            else np.arcsinh(30 * at(_ridge(query, known, kept, groups) @ own))
        )

    # How often near concepts list the feature or a paraphrase, and how often any concept does.
    np.fill_diagonal(among, 0)
    pairs = sizes[:, 0] * (sizes[:, 0] - 1)
    mean, square = (
        (weights @ each * weights).sum(axis=1) / pairs for each in (among, among * among)
    )
    deviations = np.sqrt((square - mean**2).clip(0))[:, None] + TINY
    standard = np.where(is_kept, overall / deviations[groups], -np.inf)
    for inverse_temperature in (0.5, 1.5):
        votes = softmax(inverse_temperature * standard, axis=1)
        votes[votes < NEGLIGIBLE] = 0
        support = np.log(at(votes @ listings.paraphrases) + TINY)
        found += [np.log(at(votes @ own) + TINY), *support]
    found += list(by_group(np.log(weights / sizes @ listings.paraphrases + TINY)))

    # How near the concepts that list it are: the nearest, on average, and to one another.
    for query in cosines:
        nearest = at(_nearest_listing(np.where(is_kept, query, -np.inf), listings.listed))
        found.append(np.where(nearest > -np.inf, nearest, 0))
    found.append(at(np.where(is_kept, standard, 0) @ own) / by_group(np.maximum(counts, 1)))
    listing = (own.multiply(each[:, None]).T.tocsr() for each in weights)
    together = np.array([each.multiply(each @ among).sum(axis=1) for each in listing]) / deviations
    found.append(by_group((together + 6) / (counts * (counts - 1) + 2)))
    closest = np.sort(standard, axis=1)[:, -3:]
    found.append(closest.mean(axis=1, where=closest > -np.inf).repeat(cells.sum(axis=1)))

    # How well the wording matches the concept, and how that compares with those that list it.
    usual = weights @ (listings.matches * listings.listed) / (counts + 1)
    found += [*at(matches), *(at(matches) - by_group(usual)), support.mean(axis=0)]
    return np.array(found, np.float32).T


def _ridge(
    query: np.ndarray, known: np.ndarray, kept: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """Each concept's weights on the training concepts."""
    found, query = np.zeros_like(query), rbf(query, 1.5)
    kernel = rbf(known, 1.5) + 0.4 * np.eye(len(known), dtype=np.float32)
    for group, columns in enumerate(kept):
        cells = np.ix_(groups == group, columns)
        found[cells] = lapack.sposv(kernel[columns].compress(columns, axis=1).T, query[cells].T)[
            1
        ].T
    return found


def _nearest_listing(cosines: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """(concepts, features): the highest cosine with a training concept that lists the feature."""
    found, by_known = (
        np.full((listed.shape[1], len(cosines)), -np.inf, np.float32),
        cosines.T.copy(),
    )
    for known, features in zip(by_known, map(np.flatnonzero, listed), strict=True):
        found[features] = np.maximum(found[features], known)
    return found.T
