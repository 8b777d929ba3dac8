"""The Gaussian process for a large grid, in which every concept has a label on every feature.

All features then share one kernel between concepts, so one factorisation fits them all, and gives
each concept's leave-one-out prediction exactly. A small network, trained on those predictions,
turns them into probabilities. Whether a feature applies is thus learnt from the "no" labels.
"""

from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Self

import numpy as np

from quantmap.core.arrays import places
from quantmap.mapping.gp.mlp import SoftmaxMLP
from quantmap.mapping.gp.smoothing import distinctiveness, probabilities_at, smoothed_ranks
from quantmap.mapping.gp.unshared import Asked, Grid, UnsharedFeatures
from quantmap.mapping.kernels import TrainingVectors, rbf
from quantmap.mapping.method import Answer, Method, Prediction, Training
from quantmap.quantifiers.logic import expected_rank, given_some, share_of
from quantmap.quantifiers.scale import ALL, FEW, QUANTIFIERS, SOME
from quantmap.vectors.embedded import Embedded

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms

GAMMA = 1.25
NOISES = (0.1, 0.5)  # the one with the lower leave-one-out error is taken
CUTS = np.arange(FEW, ALL + 1)
CALIBRATION_CELLS = 200_000
NEIGHBOURS = 5
SURE_FROM = 0.8
UNFAMILIAR_SHARE = 0.005  # of the training concepts are as far from the others as a far word is


@dataclass(frozen=True)
class DenseProcess(Method):
    reads_wording = True
    shares: np.ndarray  # what each quantifier stands for
    concepts: TrainingVectors  # those of the grid
    features: list[str]  # likewise
    ranks: np.ndarray  # (concepts, features), smoothed
    means: np.ndarray  # (features, cuts): the share of concepts at or above each quantifier
    dual_coefficients: np.ndarray  # (concepts, features x cuts)
    network: SoftmaxMLP
    least_nearness: float
    unshared: UnsharedFeatures

    @classmethod
    def fit(cls, training: Training) -> Self:
        norms = training.norms
        names, features = norms.shared_concepts, norms.shared_features
        concepts = TrainingVectors.of(training.concepts.take(names))
        labels = norms.rank_matrix(names, features)
        passes = (labels[..., None] >= CUTS).astype(np.float32)
        means = passes.mean(axis=0)
        cosines = concepts.cosines(concepts.items).mean(axis=0)
        np.fill_diagonal(cosines, 1)
        coefficients, residuals = _solve(
            rbf(cosines, GAMMA), (passes - means).reshape(len(names), -1)
        )

        np.fill_diagonal(cosines, -1)
        predictors = _predictors(passes - residuals.reshape(passes.shape), means, cosines)
        random = np.random.default_rng(training.options.seed)
        sampled = random.random(labels.shape) < CALIBRATION_CELLS / labels.size
        network = SoftmaxMLP.fit(predictors[sampled], labels[sampled], training.options.seed)

        ranks, held_out = smoothed_ranks(labels), expected_rank(network.probabilities(predictors))
        asked = Asked(concepts.items, np.full(len(names), -1), held_out, cosines)
        unshared = UnsharedFeatures.fit(training, Grid(concepts, ranks), labels, asked)
        least = float(np.quantile(_nearness(cosines)[:, -1], UNFAMILIAR_SHARE))
        parts = concepts, features, ranks, means, coefficients, network, least, unshared
        return cls(typical_shares(norms), *parts)

    def predict(self, concepts: Embedded, features: Embedded) -> Prediction:
        shape = len(concepts), len(features)
        found = self._predict_cells(concepts, features, np.ones(shape, bool))
        return found._map(lambda values: values.reshape(*shape, *values.shape[1:]))

    def _predict_cells(
        self, concepts: Embedded, features: Embedded, cells: np.ndarray
    ) -> Prediction:
        shared, asked = self._on_shared_features(concepts)
        columns = places(self.features, features.names)
        probabilities = shared[:, columns]
        salience = distinctiveness(asked.ranks, self.ranks.mean(axis=0), len(self.ranks))[
            :, columns
        ]
        if (others := columns < 0).any():
            unshared = features.take(compress(features.names, others))
            probabilities[:, others] = self.unshared.predict(
                asked, unshared, Grid(self.concepts, self.ranks), cells[:, others]
            )
            salience[:, others] = expected_rank(probabilities[:, others]) / ALL
        both = probabilities[cells], given_some(probabilities[cells])
        overall, relevant = (Answer(share_of(each, self.shares), each) for each in both)
        return Prediction(overall, relevant, salience[cells])

    def _is_supported(self, features: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """Outside the grid, a wording alone often misleads. So the model must be sure, and some
        concept must have a label on that very feature."""
        is_sure = np.abs(probabilities[:, :SOME].sum(axis=1) - 0.5) >= SURE_FROM - 0.5
        is_labelled = places(self.unshared.features.items.names, features) >= 0
        return np.asarray((places(self.features, features) >= 0) | (is_sure & is_labelled))

    def is_unfamiliar(self, concepts: Embedded) -> np.ndarray:
        nearness = _nearness(self.concepts.cosines(concepts).mean(axis=0))
        return np.asarray(nearness[:, -1] < self.least_nearness)

    def _on_shared_features(self, concepts: Embedded) -> tuple[np.ndarray, Asked]:
        cosines, rows = (
            self.concepts.cosines(concepts).mean(axis=0),
            self.concepts.indices(concepts),
        )
        probabilities = probabilities_at(self.ranks[rows])
        if (new := rows < 0).any():
            deviations = rbf(cosines[new], GAMMA) @ self.dual_coefficients
            passes = self.means + deviations.reshape(-1, *self.means.shape)
            probabilities[new] = self.network.probabilities(
                _predictors(passes, self.means, cosines[new])
            )
        return probabilities, Asked(concepts, rows, expected_rank(probabilities), cosines)


def typical_shares(norms: "Norms") -> np.ndarray:
    """Norms given as numbers have their own typical share for each quantifier."""
    means = norms.pairs.groupby("quantifier")["share"].mean().reindex(range(len(QUANTIFIERS)))
    return np.sort(np.where(means.isna(), norms.weights.array(), means))


def _solve(kernel: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The dual coefficients, and the leave-one-out residuals (Rasmussen & Williams 2006, 5.12)."""
    from scipy.linalg import lapack

    fits = []
    for noise in NOISES:
        factor = lapack.spotrf(kernel + noise * np.eye(len(kernel), dtype=np.float32))[0]
        coefficients = lapack.spotrs(factor, targets)[0]
        fits.append((coefficients, coefficients / lapack.spotri(factor)[0].diagonal()[:, None]))
    return min(fits, key=lambda fit: float(np.square(fit[1]).sum()))


def _nearness(cosines: np.ndarray) -> np.ndarray:
    """To the nearest training concept, and to the nearest few."""
    nearest = np.partition(cosines, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS:]
    return np.column_stack([nearest.max(axis=1), nearest.mean(axis=1)])


def _predictors(passes: np.ndarray, means: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """(concepts, features, predictors), from the posterior means (concepts, features, cuts)."""
    shape = passes.shape[:2]
    parts = (
        passes,
        np.arcsinh(20 * passes[..., :2]),
        np.log(means + 1e-3),
        _nearness(cosines)[:, None],
    )
    return np.concatenate(
        [np.broadcast_to(p, (*shape, p.shape[-1])) for p in parts], -1, dtype=np.float32
    )
