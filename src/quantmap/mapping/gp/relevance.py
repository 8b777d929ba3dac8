"""Whether a feature applies to a concept, learnt from norms that only list what does apply.

An unlisted pair is unlabelled, not false: nobody says that bears have tails. So a classifier
learns the odds of being listed, which rank a concept's features. Features differ in how readily
they come to mind, so the evidence that one applies is the lift of those odds over its usual rate.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from quantmap.mapping.frame import Frame
from quantmap.mapping.gp.cues import (
    LOG_RATE,
    SUPPORT,
    TIMES_LISTED,
    Precedents,
    cues,
    paraphrase_listings,
)
from quantmap.mapping.gp.network import Network
from quantmap.mapping.gp.similarity import affinities, by_feature
from quantmap.mapping.method import Training
from quantmap.vectors.embedded import Embedded

FOLDS = 10
UNLISTED_PER_LISTED = 6
# What people would not list of a concept may still follow from a paraphrase that they would.
SUPPORT_WEIGHT = 0.6


class Listing(NamedTuple):
    odds: np.ndarray  # log odds of being listed, up to a constant
    evidence: np.ndarray  # that the feature applies


@dataclass(frozen=True)
class Relevance:
    concepts: Frame
    features: Frame
    listed: np.ndarray  # (concepts, features)
    paraphrases: np.ndarray
    folds: np.ndarray  # of each concept
    network: Network
    flattery: float

    @classmethod
    def fit(cls, training: Training, is_listed: np.ndarray) -> tuple[Self, Listing]:
        """Also returns the scores of each annotated pair, with its concept held out."""
        concepts, features = Frame.of(training.concepts), Frame.of(training.features)
        rows, columns = training.norms.cells(training.concepts.names, training.features.names)
        listed = np.zeros((len(concepts.items), len(features.items)), bool)
        listed[rows, columns] = is_listed
        cosines = concepts.cosines(training.concepts)
        matches = affinities(concepts, training.concepts, features, training.features)
        paraphrases = paraphrase_listings(features, listed, training.features)
        precedents = Precedents(cosines, listed, paraphrases, matches)

        random = np.random.default_rng(training.options.seed)
        sampled = random.random(listed.shape) < UNLISTED_PER_LISTED * listed.mean()
        sampled[rows, columns] = True
        folds, parts = np.zeros(len(listed), int), []
        for number, fold in enumerate(training.folds(FOLDS)):
            found = cues(cosines[:, fold], matches[:, fold], precedents, ~fold)
            folds[fold] = number
            parts.append(found[sampled[fold]])
        x = np.empty_like(joined := np.concatenate(parts))
        x[np.argsort(folds[np.nonzero(sampled)[0]], kind="stable")] = joined
        y = listed[sampled]

        # A feature is unseen in a fold only because a held-out concept lists it, which flatters
        # unseen features. Their odds are brought down to those of features listed once.
        unseen, once = (_log_odds(y[x[:, TIMES_LISTED] == times]) for times in (0, 1))
        network = Network.fit(x, y, training.options.seed)
        fitted = cls(
            concepts, features, listed, paraphrases, folds, network, max(0.0, unseen - once)
        )
        places = np.cumsum(sampled).reshape(sampled.shape)[rows, columns] - 1
        return fitted, fitted._score(x[places])

    def predict(self, concepts: Embedded, features: Embedded) -> Listing:
        """A training concept is judged without its own fold, as it was in fitting. Otherwise
        whatever nobody listed for it would count as evidence against."""
        known, places = self.concepts.items, self.concepts.places(concepts)
        columns = self.features.places(features)
        compute = partial(paraphrase_listings, self.features, self.listed)
        precedents = Precedents(
            self.concepts.cosines(known),
            self.listed[:, columns] & (columns >= 0),
            by_feature(self.features, self.paraphrases, features, compute),
            affinities(self.concepts, known, self.features, features),
        )
        cosines = self.concepts.cosines(concepts)
        matches = affinities(self.concepts, concepts, self.features, features)
        folds = np.where(places >= 0, self.folds[places], -1)
        scores = np.empty((2, len(concepts), len(features)), np.float32)
        for fold in np.unique(folds):
            asked = folds == fold
            found = cues(cosines[:, asked], matches[:, asked], precedents, self.folds != fold)
            scores[:, asked] = self._score(found)
        return Listing(*scores)

    def _score(self, x: np.ndarray) -> Listing:
        odds = self.network.log_odds(x) - self.flattery * (x[..., TIMES_LISTED] == 0)
        return Listing(odds, odds - x[..., LOG_RATE] + SUPPORT_WEIGHT * x[..., SUPPORT])


def _log_odds(outcomes: np.ndarray) -> float:
    return float(np.log((outcomes.sum() + 1) / ((~outcomes).sum() + 1)))
