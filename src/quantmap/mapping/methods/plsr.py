"""The paper's method: PLSR onto the set-theoretic space, with every unannotated pair as 0."""

import logging
from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.core.arrays import centred_ranks
from quantmap.mapping.method import Answer, Method, Prediction, Training, pick_columns
from quantmap.mapping.pls import PLS, fit_pls, gram_of, in_own_span
from quantmap.norms.norms import Norms
from quantmap.vectors.embedded import Embedded

MOST_COMPONENTS = 100
TOLERANCE, FOLD_TOLERANCE = (
    1e-11,
    1e-4,
)  # folds only choose the number of components, and thresholds
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PLSR(Method):
    has_components = True
    scales: dict[str, float]
    features: list[str]
    pls: PLS
    unseen: float = 0.0  # the answer on a feature that no training concept has
    out_of_fold: np.ndarray | None = None  # of the training pairs, where choosing gave them

    @classmethod
    def targets(cls, norms: Norms) -> tuple[np.ndarray, float]:
        """The set-theoretic space, and `unseen`."""
        return norms.matrix(norms.concepts, norms.features), 0.0

    @classmethod
    def fit(cls, training: Training) -> Self:
        # Spaces side by side get the same total variance. Within a space nothing is scaled.
        scales = {
            space: float(vectors.var(axis=0).sum() ** 0.5) or 1.0
            for space, vectors in training.concepts.vectors.items()
        }
        norms, x = training.norms, _predictors(training.concepts, scales)
        y, unseen = cls.targets(norms)
        wanted = training.options.components
        number, held_out = _cross_validate(x, y, training) if wanted == "auto" else (wanted, None)
        pls = fit_pls(x, y, number, FOLD_TOLERANCE if training.is_fold else TOLERANCE)
        if wanted not in ("auto", len(pls.rotations)) and not training.is_fold:
            log.warning(f"PLSR stopped at {len(pls.rotations)} of {wanted} components: the rank")
        # With several spaces or with filled gaps, a fold has seen a little of its held-out concepts.
        is_clean = len(scales) == 1 and not unseen
        return cls(scales, norms.features, pls, unseen, held_out if is_clean else None)

    def predict(self, concepts: Embedded, features: Embedded) -> Prediction:
        shares = self.pls.predict(_predictors(concepts, self.scales))
        return Prediction(Answer(pick_columns(shares, self.features, features, self.unseen)))

    def _held_out(self) -> np.ndarray | None:
        return self.out_of_fold

    def choices(self) -> dict[str, float]:
        return {"components": len(self.pls.rotations)}


def _predictors(concepts: Embedded, scales: dict[str, float]) -> np.ndarray:
    return np.hstack([concepts.vectors[space].astype(float) / s for space, s in scales.items()])


def _cross_validate(x: np.ndarray, y: np.ndarray, training: Training) -> tuple[int, np.ndarray]:
    """The number of components with the best mean Spearman on held-out annotated pairs, and its
    predictions for those."""
    norms = training.norms
    rows, columns = norms.cells(norms.concepts, norms.features)
    scores, folds, x, gram = np.zeros(MOST_COMPONENTS), [], in_own_span(x), gram_of(y)
    for held_out in training.folds():
        kept, pairs = ~held_out, held_out[rows]
        among = None if gram is None else gram[np.ix_(kept, kept)]
        pls = fit_pls(x[kept], y[kept], MOST_COMPONENTS, FOLD_TOLERANCE, among)
        # Components add up, so one fit gives the predictions of every smaller model, from none.
        terms = pls.scores(x)[rows[pairs]] * pls.loadings[:, columns[pairs]].T
        predictions = np.column_stack([pls.y_mean[columns[pairs]], terms]).cumsum(axis=1)
        folds.append((predictions, pairs))
        if not len(pls.rotations):
            continue
        ranks = centred_ranks(predictions[:, 1:].T)
        gold = centred_ranks(norms.shares[pairs])
        lengths = np.linalg.norm(ranks, axis=1) * np.linalg.norm(gold)
        spearman = ranks @ gold / np.where(lengths > 0, lengths, 1)
        scores += np.pad(spearman, (0, MOST_COMPONENTS - len(spearman)), mode="edge")
    best, found = int(scores.argmax()) + 1, np.zeros(len(rows))
    for predictions, pairs in folds:
        found[pairs] = predictions[:, min(best, predictions.shape[1] - 1)]
    return best, found
