"""The default method, which learns from annotated pairs alone and keeps two questions apart.

Norms that list a concept's relevant features teach whether a feature applies (`HurdleModel`), and
how many have it if so. Exhaustive norms answer both at once, but only for their own features
and their own kind of concept: that every animal has eyes says nothing of cars.
"""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.special import expit

from quantmap.core.errors import QuantmapError
from quantmap.mapping.gp.classifier import QuantifierClassifier
from quantmap.mapping.gp.hurdle import HurdleModel
from quantmap.mapping.kernels import TrainingVectors
from quantmap.mapping.kriging.filling import typical_shares
from quantmap.mapping.kriging.process import Kriging
from quantmap.mapping.method import (
    FEWEST_CONCEPTS,
    Answer,
    CellMethod,
    Method,
    Prediction,
    Training,
)
from quantmap.norms.norms import Norms
from quantmap.quantifiers.logic import given_some, share_of
from quantmap.quantifiers.scale import NO, SOME
from quantmap.vectors.embedded import Embedded

# Of pairs, concepts, features, and concepts x features.
LIMITS, DENSE_LIMITS = (500_000, 3_000, 5_000, 8_000_000), (8_000_000, 10_000, 25_000, 5_000_000)
NEIGHBOURS = 5
ENOUGH_LABELS = 10
# In the members' standard deviations: how far below their mean trust is even, at most; and how
# far below it the other concepts must lie to be of another kind at all.
DOMAIN_EDGE, LEAST_GAP = 2.5, 1.0


@dataclass(frozen=True)
class GaussianProcessMethod(CellMethod):
    reads_wording = True
    shares: np.ndarray  # what each quantifier stands for
    hurdle: HurdleModel | None
    exhaustive: QuantifierClassifier | None

    @classmethod
    def _features_of(cls, norms: Norms) -> list[str]:
        return Kriging._features_of(norms) if norms.is_dense else norms.features

    @classmethod
    def check(cls, norms: Norms) -> None:
        concepts, features = len(norms.concepts), len(cls._features_of(norms))
        sizes = len(norms), concepts, features, concepts * len(norms.main_features)
        names = "annotated pairs", "concepts", "features", "concepts x features"
        limits = DENSE_LIMITS if norms.is_dense else LIMITS
        for size, limit, what in zip(sizes, limits, names, strict=True):
            if size > limit:
                raise QuantmapError(
                    f"{size:,} {what} are over the gp method's limit of {limit:,}; "
                    "train on a part of the norms, or use the plsr method"
                )

    @classmethod
    def fit(cls, training: Training) -> Method:
        norms = training.norms
        cls.check(norms)
        if norms.is_dense:
            return Kriging.fit(training)
        exhaustive = norms.where(norms.pairs["exhaustive"].to_numpy())
        relevant = norms.where(norms.pairs["listed"].to_numpy() | (norms.quantifiers >= SOME))
        if not norms.pairs["listed"].any() or not _tells_relevance(relevant):
            hurdle, exhaustive = None, norms
        else:
            hurdle = HurdleModel.fit(training.on(relevant))
        direct = None
        if hurdle is None or len(exhaustive.concepts) >= FEWEST_CONCEPTS:
            direct, _ = QuantifierClassifier.fit(training.on(exhaustive))
        return cls(typical_shares(norms), hurdle, direct)

    def predict(self, concepts: Embedded, features: Embedded) -> Prediction:
        """With nothing to tell new concepts apart, they share one row. Rounding would rank them."""
        if concepts.vectors or concepts.covariates:
            return super().predict(concepts, features)
        parts = filter(None, (self.hurdle.classifier if self.hurdle else None, self.exhaustive))
        is_new = np.all([part.process.concepts.indices(concepts) < 0 for part in parts], axis=0)
        same = np.where(is_new, is_new.argmax(), range(len(concepts)))
        rows, places = np.unique(same, return_inverse=True)
        found = super().predict(concepts.take(concepts.names[row] for row in rows), features)
        return found._map(lambda values: values[places])

    def _predict_cells(
        self, concepts: Embedded, features: Embedded, cells: np.ndarray
    ) -> Prediction:
        if self.hurdle is None:
            assert self.exhaustive
            overall = self.exhaustive.predict(concepts, features, cells)
            return Prediction(self._answer(overall), self._answer(given_some(overall)))

        overall, relevant, odds = self.hurdle.predict(concepts, features, cells)
        if self.exhaustive:
            process = self.exhaustive.process
            covered = np.isin(features.names, _well_covered(process.features, process.columns))
            if covered.any():
                asked = features.take(compress(features.names, covered))
                direct = self.exhaustive.predict(concepts, asked, cells[:, covered])
                # What was listed for a concept beats a guess from other concepts' labels.
                is_guess = (process.concepts.indices(concepts) < 0)[:, None]
                is_kept = is_guess & self.hurdle.relevance.was_listed(concepts, asked)
                trust = (self._in_domain(concepts)[:, None] * ~is_kept)[cells[:, covered], None]
                rows = covered[np.nonzero(cells)[1]]
                overall[rows] = trust * direct + (1 - trust) * overall[rows]
        return Prediction(self._answer(overall), self._answer(relevant), odds)

    def _answer(self, probabilities: np.ndarray) -> Answer:
        return Answer(share_of(probabilities, self.shares), probabilities)

    def _in_domain(self, concepts: Embedded) -> np.ndarray:
        """Near 1 for concepts that are as much among the exhaustive norms' as those are."""
        assert self.hurdle and self.exhaustive
        trained = self.hurdle.relevance.concepts
        process = self.exhaustive.process
        members_by_name = _well_covered(process.concepts, process.rows)
        is_member = np.isin(trained.items.names, members_by_name)
        if not trained.centres or not 1 < is_member.sum() < len(is_member):
            return np.where(np.isin(concepts.names, members_by_name), 1, is_member.mean())

        def membership(cosines: np.ndarray) -> np.ndarray:
            """How near the nearest members are, and half as much how far the nearest others."""
            inside, outside = (np.sort(cosines[:, side]) for side in (is_member, ~is_member))
            nearest = min(NEIGHBOURS, is_member.sum() - 1)
            return np.asarray(inside[:, -nearest:].mean(1) - outside[:, -nearest:].mean(1) / 2)

        among = trained.cosines(trained.items).mean(axis=0)
        np.fill_diagonal(among, -1)
        members, others = membership(among[is_member]), membership(among[~is_member])
        centre, deviation = members.mean(), members.std() + 1e-6
        gap = (centre - np.median(others)) / deviation
        # Weak vectors leave the other concepts near the members, and the edge must lie between.
        edge = min(DOMAIN_EDGE, gap / 2) if gap > LEAST_GAP else DOMAIN_EDGE
        found = membership(trained.cosines(concepts).mean(axis=0))
        trust = expit(3 * ((found - centre) / deviation + edge))
        return np.where(np.isin(concepts.names, members_by_name), 1, trust)


def _well_covered(trained: TrainingVectors, places: np.ndarray) -> list[str]:
    """Leaves out concepts or features that a few stray judgements brought in."""
    counts = np.bincount(places)
    return list(compress(trained.items.names, counts >= min(ENOUGH_LABELS, counts.max())))


def _tells_relevance(norms: Norms) -> bool:
    """Whether there are enough concepts, and both listed and unlisted pairs."""
    listed, cells = int(np.sum(norms.quantifiers > NO)), len(norms.concepts) * len(norms.features)
    return len(norms.concepts) >= FEWEST_CONCEPTS and 0 < listed < cells
