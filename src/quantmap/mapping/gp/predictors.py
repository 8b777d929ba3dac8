"""Evidence that a concept has a feature, from the training concepts that it was listed for."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from quantmap.mapping.gp.similarity import shared_words
from quantmap.mapping.kernels import TrainingVectors, rbf
from quantmap.vectors.embedded import Embedded

TINY = 1e-4
# The places of the predictors that are also read on their own.
LOG_RATE, TIMES_LISTED, SUPPORT = 0, 1, -1


def paraphrase_listings(
    trained: TrainingVectors, listed: np.ndarray, features: Embedded
) -> np.ndarray:
    """(kernels, training concepts, features): how much each lists something like each feature."""
    kernels = [shared_words(features.names, trained.items.names) ** 2]
    for space, cosines in zip(trained.centres, trained.cosines(features), strict=False):
        # A space that lacks most features' words cannot say which are paraphrases.
        if trained.items.has(space).mean() > 0.5:
            near = rbf(cosines, 4) * np.outer(features.has(space), trained.items.has(space))
            kernels += [near, near * near]
    listings = sparse.csr_array(listed, dtype=np.float32)
    return np.array([listings @ kernel.T for kernel in kernels])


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
    cells: np.ndarray,
) -> np.ndarray:
    """(cells, predictors), from the `kept` training concepts. `cells` masks concepts x features.

    `cosines` is (spaces, concepts, training concepts), and `matches` the concepts' affinities.
    """
    cosines, among = cosines[:, :, kept], listings.among[:, kept][:, :, kept]
    own, size = listings.listed[kept].astype(np.float32), int(kept.sum())
    paraphrases, usual_matches = listings.paraphrases[:, kept], listings.matches[:, kept]
    counts = own.sum(axis=0)
    found = [np.log((counts + 0.5) / size), np.minimum(counts, 2)]

    # Kernel ridge regression of the listings, in each space and in all of them together.
    overall, overall_among = cosines.mean(axis=0), among.mean(axis=0)
    for query, known in (*zip(cosines, among, strict=True), (overall, overall_among)):
        ridge = rbf(known, 1.5) + 0.4 * np.eye(size, dtype=np.float32)
        found.append(np.arcsinh(30 * np.linalg.solve(ridge, rbf(query, 1.5).T).T @ own))

    # How often near concepts list the feature or a paraphrase, and how often any concept does.
    deviation = overall_among[~np.eye(size, dtype=bool)].std() + TINY
    standard = overall / deviation
    for inverse_temperature in (0.5, 1.5):
        votes = np.exp(inverse_temperature * (standard - standard.max(axis=1, keepdims=True)))
        votes /= votes.sum(axis=1, keepdims=True)
        support = np.log(votes @ paraphrases + TINY)
        found += [np.log(votes @ own + TINY), *support]
    found += list(np.log(paraphrases.mean(axis=1) + TINY))

    # How near the concepts that list it are: the nearest, on average, and to one another.
    columns, rows = np.nonzero(own.T)
    seen, starts = np.unique(columns, return_index=True)
    for query in cosines:
        nearest = np.zeros((len(query), len(counts)), np.float32)
        if len(seen):
            nearest[:, seen] = np.maximum.reduceat(query[:, rows], starts, axis=1)
        found.append(nearest)
    found.append(standard @ own / np.maximum(counts, 1))
    others = (overall_among - np.diag(overall_among.diagonal())) / deviation
    found.append(((others @ own * own).sum(axis=0) + 6) / (counts * (counts - 1) + 2))
    found.append(np.sort(standard, axis=1)[:, -3:].mean(axis=1, keepdims=True))

    # How well the wording matches the concept, and how that compares with those that list it.
    found += list(matches)
    found += list(matches - ((usual_matches * own).sum(axis=1, keepdims=True)) / (counts + 1))
    found.append(np.mean(support, axis=0))
    places = np.nonzero(cells)
    return np.stack([each[places] for each in np.broadcast_arrays(*found)], -1, dtype=np.float32)
