"""Assigning quantifiers for a method that only predicts shares."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from quantmap.mapping.calibration import Calibration
from quantmap.mapping.method import Answer, Method, Training
from quantmap.quantifiers.logic import median_quantifier
from quantmap.quantifiers.thresholds import apply_thresholds, fit_thresholds


@dataclass(frozen=True)
class QuantifierThresholds:
    """Thresholds and probabilities, from out-of-fold predictions for the training concepts."""

    thresholds: np.ndarray
    calibration: Calibration

    @classmethod
    def fit(cls, method: Method, training: Training) -> Self | None:
        """None for a method that gives probabilities of its own."""
        norms, features = training.norms, training.features
        sample = training.concepts.take(norms.concepts[:1]), features.take(features.names[:1])
        if method.predict(*sample).overall.probabilities is not None:
            return None
        if (held_out := method._held_out()) is None:
            held_out = _by_folds(method, training)
        calibration = Calibration.fit(_scores(held_out), norms.quantifiers)
        return cls(fit_thresholds(held_out, norms.quantifiers), calibration)


def _by_folds(method: Method, training: Training) -> np.ndarray:
    # The folds take the fitted model's choices, as the thresholds are for that model.
    if components := int(method.choices().get("components", 0)):
        options = training.options.model_copy(update={"components": components})
        training = replace(training, options=options)
    norms, features = training.norms, training.features
    names, shares = np.array(norms.concepts), np.zeros((len(norms.concepts), len(features)))
    for fold in training.folds():
        fitted = method.fit(replace(training.on(norms.about(names[~fold])), is_fold=True))
        shares[fold] = fitted.predict(training.concepts.take(names[fold]), features).overall.share
    return np.asarray(shares[norms.cells(norms.concepts, norms.features)])


def assign_quantifiers(
    answer: Answer, fitted: QuantifierThresholds | None, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's quantifier, and its probabilities of all five."""
    if fitted is None:
        assert answer.probabilities is not None
        return median_quantifier(answer.probabilities, answer.share, weights), answer.probabilities
    probabilities = fitted.calibration.probabilities(_scores(answer.share))
    return apply_thresholds(answer.share, fitted.thresholds), probabilities


def _scores(shares: np.ndarray) -> np.ndarray:
    # Shares crowd near 0, where small differences count for most.
    return np.arcsinh(20 * shares)[..., None]
