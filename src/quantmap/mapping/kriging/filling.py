"""Filling in each feature that was judged on some concepts, for all the others. Needs no vectors.

A concept's labels on the shared features say what it is like. Each other feature is a Gaussian
process over concepts, with that likeness as its kernel: simple kriging, a column at a time.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from quantmap.mapping.kriging.link import Link, from_kriging
from quantmap.mapping.kriging.listings import Listings
from quantmap.mapping.kriging.scale import as_bytes, from_bytes, graded_ranks, moments
from quantmap.mapping.kriging.weights import nearest, sill_of
from quantmap.quantifiers.logic import DECIMALS, share_of
from quantmap.quantifiers.scale import FEW, MOST, NO, QUANTIFIERS, SOME
from quantmap.vectors.space import unit_rows

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms

# The kernel is exp(cosine - 1). This much of the cosine is between the words of two concepts' own
# features, and the rest between their labels.
BY_WORDS = 0.12
NOISE = 0.02  # a label's variance, where the kernel's is 1
# Where kinds that have a feature at all have it in part, a concept that was listed with it is one
# part of a kind, and says little of its kin: a lioness, of lions. So a listing has this much more
# noise, times a power of the share of such labels.
PARTIAL_NOISE, PARTIAL_POWER = 12, 4
NEIGHBOURS = 12  # whose listings are evidence
CALIBRATION_FEATURES, CALIBRATION_CELLS = 1000, 60  # and cells of each
# The chance of being on the right side of "some", from which an answer is known. Most labelled
# cells are "no" and most questions that people ask are not, so a denial has to be surer.
AFFIRMED_FROM, DENIED_FROM = 0.65, 0.99
MAJORITY_FROM = 0.6  # likewise of "most", where that is what the answer would say
MINORITY_FROM = 0.5  # the chance of "few" or "some", from which it need not be known which
SILL_CONCEPTS = 150  # for a shared feature: as many as the others were judged on
BLOCK, THREADS = 128, 2  # each thread fills in so many features at once


class Judged(NamedTuple):
    """The labelled cells of one feature."""

    rows: np.ndarray
    ranks: np.ndarray
    quantifiers: np.ndarray
    is_asked: np.ndarray  # the labeller did not choose the concept, so it is a fair sample
    is_listed: np.ndarray


@dataclass(frozen=True)
class Filled:
    concepts: list[str]
    features: list[str]  # the shared ones first
    shared: int
    values: np.ndarray  # (concepts, features, moments), in bytes
    usual: np.ndarray  # (features, moments): the mean over concepts
    sills: np.ndarray  # (features,): see `sill_of`
    usual_of_concept: np.ndarray  # (concepts, moments): the mean over features
    neighbours: np.ndarray  # (concepts, NEIGHBOURS)
    familiarity: np.ndarray  # how many labels each concept has that no list asked for
    listings: Listings
    link: Link | None  # None if every feature is shared
    shares: np.ndarray  # what each quantifier stands for

    @classmethod
    def fit(cls, norms: "Norms", seed: int = 0) -> Self:
        concepts, features, shared = (
            norms.shared_concepts,
            norms.judged_features,
            norms.shared_features,
        )
        # What goes through every label comes before the two large arrays, to spare memory.
        labels, shares = norms.rank_matrix(concepts, shared), typical_shares(norms)
        listings, rows = Listings.of(norms, concepts), norms.cells(concepts, [])[0]
        rows = rows[(rows >= 0) & ~norms.pairs["exhaustive"].to_numpy()]
        columns = judged_cells(norms, concepts, features[len(shared) :])
        given = as_bytes(moments(_graded_grid(norms, labels)))
        kernel = _kernel(labels, listings)
        values = np.empty((len(concepts), len(features), 2), np.uint8)
        values[:, : len(shared)] = given
        random = np.random.default_rng(seed)
        some = random.permutation(len(concepts))[:SILL_CONCEPTS]
        sills = [sill_of(kernel[np.ix_(some, some)] + NOISE * np.eye(len(some)), labels[some])]

        def fill(start: int) -> np.ndarray:
            found, sill = _krige(kernel, columns[start : start + BLOCK])
            values[:, len(shared) + start :][:, :BLOCK] = as_bytes(found).transpose(2, 0, 1)
            return sill

        with ThreadPoolExecutor(THREADS) as pool:
            sills += pool.map(fill, range(0, len(columns), BLOCK))
        filled = cls(
            concepts,
            features,
            len(shared),
            values,
            from_bytes(values.mean(axis=0, dtype=np.float32)),
            np.concatenate(sills, dtype=np.float32),
            from_bytes(
                np.array([np.ones(len(row), np.float32) @ row / len(row) for row in values])
            ),
            np.array([nearest(row, NEIGHBOURS + 1)[1:] for row in kernel]),
            np.bincount(rows, minlength=len(concepts)),
            listings,
            None,
            shares,
        )
        if not columns:
            return filled
        held_out = filled._held_out(kernel, columns, random)
        return replace(filled, link=Link.fit(*held_out))

    def probabilities(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Of cells outside the shared features."""
        assert self.link
        values = from_bytes(self.values[rows, columns])
        return self.link.probabilities(self._predictors(values, rows, columns))

    def share_of(self, probabilities: np.ndarray) -> np.ndarray:
        return share_of(probabilities, self.shares).round(DECIMALS)

    def is_sure(self, columns: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """Whether there is evidence enough, beyond the shared features. -1 is a new wording."""
        affirmed, is_shared = (
            probabilities[:, SOME:].sum(axis=1),
            (columns >= 0) & (columns < self.shared),
        )
        is_denied = 1 - affirmed >= DENIED_FROM
        majority = probabilities[:, MOST:].sum(axis=1)
        is_affirmed = (affirmed >= AFFIRMED_FROM) & ((majority < 0.5) | (majority >= MAJORITY_FROM))
        is_minority = probabilities[:, FEW:MOST].sum(axis=1) >= MINORITY_FROM
        return np.asarray(is_shared | is_affirmed | is_minority | is_denied)

    @cached_property
    def profiles(self) -> np.ndarray:
        """(concepts, shared features): their ranks."""
        return from_bytes(self.values[:, : self.shared, 0])

    def likeness(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The kernel between two sets of profiles, for concepts that may have no listings."""
        centre = self.usual[: self.shared, 0]
        return np.asarray(np.exp(unit_rows(first - centre) @ unit_rows(second - centre).T - 1))

    def _predictors(self, values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        names = np.array(self.features, object)[columns]
        listed = self.listings.predictors(names, rows, self.neighbours[rows])
        return np.hstack(
            [from_kriging(values, self.usual[columns, 0], self.sills[columns]), listed]
        )

    def _held_out(
        self, kernel: np.ndarray, columns: list[Judged], random: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Leave-one-out predictors and labels (Rasmussen & Williams 2006, 5.12)."""
        parts = []
        for column in random.permutation(len(columns))[:CALIBRATION_FEATURES]:
            judged = columns[column]
            precision, targets = np.linalg.inv(_covariance(kernel, judged)), moments(judged.ranks)
            errors = precision @ (targets - _mean(judged)) / precision.diagonal()[:, None]
            kept = random.permutation(np.flatnonzero(judged.is_asked))[:CALIBRATION_CELLS]
            where = judged.rows[kept], np.full(len(kept), self.shared + column)
            parts.append(((targets - errors)[kept], *where, judged.quantifiers[kept]))
        values, rows, places, labels = map(np.concatenate, zip(*parts, strict=True))
        return self._predictors(values, rows, places), labels


def judged_cells(norms: "Norms", concepts: list[str], features: list[str]) -> list[Judged]:
    rows, columns = norms.cells(concepts, features)
    inside = np.flatnonzero((rows >= 0) & (columns >= 0))
    inside = inside[np.argsort(columns[inside], kind="stable")]
    quantifiers = norms.quantifiers[inside]
    ranks = graded_ranks(quantifiers, norms.shares[inside], norms.weights.array())
    ends = np.cumsum(np.bincount(columns[inside], minlength=len(features)))
    marks = (norms.pairs[name].to_numpy()[inside] for name in ("exhaustive", "listed"))
    parts = rows[inside].astype(np.int32), ranks, quantifiers.astype(np.int8), *marks
    return list(map(Judged, *(np.split(part, ends)[:-1] for part in parts)))


def typical_shares(norms: "Norms") -> np.ndarray:
    """Norms given as numbers have their own typical share for each quantifier."""
    means = norms.pairs.groupby("quantifier")["share"].mean().reindex(range(len(QUANTIFIERS)))
    return np.sort(np.where(means.isna(), norms.weights.array(), means))


def _graded_grid(norms: "Norms", labels: np.ndarray) -> np.ndarray:
    weights = norms.weights.array()
    shares = norms.matrix(norms.shared_concepts, norms.shared_features, np.nan)
    return graded_ranks(labels, np.where(np.isnan(shares), weights[labels], shares), weights)


def _kernel(labels: np.ndarray, listings: Listings) -> np.ndarray:
    from scipy import sparse
    from sklearn.preprocessing import normalize

    profiles, index = (
        unit_rows((labels - labels.mean(axis=0)).astype(np.float32)),
        listings.wordings,
    )
    terms = np.unique(index.terms, return_inverse=True)[1]
    weights = index.weights * (listings.quantifiers[index.names] > NO)
    shape = len(labels), terms.max(initial=0) + 1
    words = normalize(sparse.csr_array((weights, (listings.rows[index.names], terms)), shape))
    kernel, by_word = (1 - BY_WORDS) * profiles @ profiles.T, words.T.tocsr()
    for start in range(0, len(kernel), BLOCK):
        kernel[start : start + BLOCK] += (
            BY_WORDS * words[start : start + BLOCK] @ by_word
        ).toarray()
    np.fill_diagonal(kernel, 1)
    kernel -= 1
    return np.asarray(np.exp(kernel, out=kernel))


def _covariance(kernel: np.ndarray, judged: Judged) -> np.ndarray:
    found = kernel.take(judged.rows[:, None].astype(int) * len(kernel) + judged.rows)
    labels = judged.quantifiers[judged.is_asked]
    partial = np.sum(labels == SOME) / (np.sum(labels >= SOME) + 3)
    np.fill_diagonal(found, 1 + NOISE + judged.is_listed * PARTIAL_NOISE * partial**PARTIAL_POWER)
    return np.asarray(found)


def _mean(judged: Judged) -> np.ndarray:
    return np.asarray(moments(judged.ranks[judged.is_asked]).mean(axis=0))


def _krige(kernel: np.ndarray, columns: list[Judged]) -> tuple[np.ndarray, np.ndarray]:
    """The values, as (features, moments, concepts), and the features' sills."""
    from scipy import sparse
    from scipy.linalg import lapack

    means = np.array([_mean(judged) for judged in columns])
    solved = [
        lapack.sposv(_covariance(kernel, judged), moments(judged.ranks) - mean)[1]
        for judged, mean in zip(columns, means, strict=True)
    ]
    sills = [
        np.mean((judged.ranks - mean[0]) * dual[:, 0])
        for judged, mean, dual in zip(columns, means, solved, strict=True)
    ]
    values, rows = np.vstack(solved).ravel(), np.concatenate([j.rows for j in columns]).repeat(2)
    outputs = (2 * np.repeat(range(len(columns)), list(map(len, solved)))[:, None] + (0, 1)).ravel()
    duals = sparse.csc_array((values, (outputs, rows)), (2 * len(columns), len(kernel)))
    # Anchors have a label on most features, and the other concepts on few.
    is_anchor = np.diff(duals.indptr) > len(columns) / 5
    found = duals[:, is_anchor].toarray() @ kernel[is_anchor]
    duals.data[is_anchor.repeat(np.diff(duals.indptr))] = 0
    duals.eliminate_zeros()
    found += duals.tocsr() @ kernel
    return found.reshape(len(columns), 2, -1) + means[..., None], np.array(sills)
