"""Whether a feature applies to a concept, learnt from norms that only list what does apply.

An unlisted pair is unlabelled, not false: nobody says that bears have tails. So a classifier
learns the odds of being listed, which rank a concept's features. Features differ in how readily
they come to mind, so the evidence that one applies is the lift of those odds over its usual rate.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from quantmap.mapping.gp.mlp import MLP
from quantmap.mapping.gp.predictors import (
    LOG_RATE,
    SUPPORT,
    TIMES_LISTED,
    TrainingListings,
    paraphrase_listings,
    predictors,
)
from quantmap.mapping.gp.similarity import affinities, by_feature
from quantmap.mapping.kernels import TrainingVectors
from quantmap.mapping.method import Training
from quantmap.vectors.embedded import Embedded

FOLDS = 10
UNLISTED_PER_LISTED = 6
# What people would not list of a concept may still follow from a paraphrase that they would.
SUPPORT_WEIGHT = 0.6


class ListingScores(NamedTuple):
    log_odds: np.ndarray  # log odds of being listed, up to a constant
    evidence: np.ndarray  # that the feature applies


@dataclass(frozen=True)
class PositiveUnlabelledClassifier:
    concepts: TrainingVectors
    features: TrainingVectors
    listed: np.ndarray  # (concepts, features)
    paraphrases: np.ndarray
    folds: np.ndarray  # of each concept
    network: MLP
    unseen_feature_bias: float

    @classmethod
    def fit(cls, training: Training, is_listed: np.ndarray) -> tuple[Self, ListingScores]:
        """Also returns the scores of each annotated pair, with its concept held out."""
        concepts, features = (
            TrainingVectors.of(training.concepts),
            TrainingVectors.of(training.features),
        )
        rows, columns = training.norms.cells(training.concepts.names, training.features.names)
        listed = np.zeros((len(concepts.items), len(features.items)), bool)
        listed[rows, columns] = is_listed
        cosines = concepts.among
        matches = affinities(concepts, training.concepts, features, training.features)
        paraphrases = paraphrase_listings(features, listed, training.features)
        listings = TrainingListings(cosines, listed, paraphrases, matches)

        random = np.random.default_rng(training.options.seed)
        sampled = random.random(listed.shape) < UNLISTED_PER_LISTED * listed.mean()
        sampled[rows, columns] = True
        masks = np.array(list(training.folds(FOLDS)))
        folds = masks.argmax(axis=0)
        x = predictors(cosines, matches, listings, ~masks, folds, sampled)
        y = listed[sampled]

        # A feature is unseen in a fold only because a held-out concept lists it, which flatters
        # unseen features. Their odds are brought down to those of features listed once.
        unseen, once = (_log_odds(y[x[:, TIMES_LISTED] == times]) for times in (0, 1))
        network = MLP.fit(x, y, training.options.seed)
        fitted = cls(
            concepts, features, listed, paraphrases, folds, network, max(0.0, unseen - once)
        )
        places = np.cumsum(sampled).reshape(sampled.shape)[rows, columns] - 1
        return fitted, fitted._score(x[places])

    def predict(self, concepts: Embedded, features: Embedded, cells: np.ndarray) -> ListingScores:
        """A training concept is judged without its own fold, as it was in fitting. Otherwise
        whatever nobody listed for it would count as evidence against."""
        known, places = self.concepts.items, self.concepts.indices(concepts)
        columns = self.features.indices(features)
        compute = partial(paraphrase_listings, self.features, self.listed)
        listings = TrainingListings(
            self.concepts.among,
            self.listed[:, columns] & (columns >= 0),
            by_feature(self.features, self.paraphrases, features, compute),
            affinities(self.concepts, known, self.features, features),
        )
        cosines = self.concepts.cosines(concepts)
        matches = affinities(self.concepts, concepts, self.features, features)
        folds, groups = np.unique(
            np.where(places >= 0, self.folds[places], -1), return_inverse=True
        )
        kept = self.folds != folds[:, None]
        return self._score(predictors(cosines, matches, listings, kept, groups, cells))

    def was_listed(self, concepts: Embedded, features: Embedded) -> np.ndarray:
        rows, columns = self.concepts.indices(concepts), self.features.indices(features)
        return np.asarray(self.listed[rows][:, columns] & np.outer(rows >= 0, columns >= 0))

    def _score(self, x: np.ndarray) -> ListingScores:
        is_unseen = x[..., TIMES_LISTED] == 0
        odds = self.network.log_odds(x) - np.float32(self.unseen_feature_bias) * is_unseen
        return ListingScores(odds, odds - x[..., LOG_RATE] + SUPPORT_WEIGHT * x[..., SUPPORT])


def _log_odds(outcomes: np.ndarray) -> float:
    return float(np.log((outcomes.sum() + 1) / ((~outcomes).sum() + 1)))
