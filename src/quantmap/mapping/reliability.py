"""How far to trust a label, learnt from concepts that were labelled twice. Needs no vectors.

A label's probabilities are those of what a second, independent labelling would say. In a grid they
are a conditional logit on the label, on how far the concept's other labels speak against it, and on
how the feature's labels are spread: "all" is safer on a feature that is only ever all or no.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from quantmap.core.arrays import softmax
from quantmap.mapping.smoothing import residuals
from quantmap.quantifiers.scale import QUANTIFIERS

if TYPE_CHECKING:
    from quantmap.norms.norms import Norms

STEP = 0.02  # residuals are rounded, so that many cells share their probabilities
PENALTY = 0.05


def calibrate(norms: "Norms") -> tuple[np.ndarray, np.ndarray]:
    """The distinct sets of probabilities, and each pair's place among them.

    Outside the grid, only the label itself is to go by, and whether it was listed or asked for.
    """
    fitted, size = norms.reliability, len(QUANTIFIERS)
    outside = np.vstack([fitted.get("asked", fitted["confusion"]), fitted["confusion"]])
    codes = norms.quantifiers + size * norms.pairs["listed"].to_numpy()
    concepts, features = norms.shared_concepts, norms.shared_features
    rows, columns = norms.cells(concepts, features)
    if not (inside := (rows >= 0) & (columns >= 0)).any():
        return outside, codes
    labels = norms.rank_matrix(concepts, features)
    residual, spread = predictors(labels)
    keys = (
        (residual / STEP).round().astype(int) * len(features) + range(len(features))
    ) * size + labels
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    cells = np.divmod(first, len(features))
    found = second_labels(
        np.array(fitted["coefficients"]), labels[cells], residual[cells], spread[cells]
    )
    codes[inside] = len(outside) + inverse.reshape(labels.shape)[rows[inside], columns[inside]]
    return np.vstack([outside, found]), codes


def predictors(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's residual; and the log of how often its feature has each label."""
    counts = (labels[..., None] == np.arange(len(QUANTIFIERS))).sum(axis=0) + 0.5
    spread = np.log(counts / counts.sum(axis=1, keepdims=True))
    return (residuals(labels) / STEP).round() * STEP, np.broadcast_to(
        spread, (*labels.shape, len(QUANTIFIERS))
    )


def second_labels(
    coefficients: np.ndarray, labels: np.ndarray, residual: np.ndarray, spread: np.ndarray
) -> np.ndarray:
    intercepts, by_residual, by_spread = coefficients
    logits = intercepts[labels] + by_residual[labels] * np.arcsinh(4 * residual)[..., None]
    return softmax(logits + by_spread[labels] * spread, axis=-1)


def fit_reliability(
    first: np.ndarray, second: np.ndarray, residual: np.ndarray, spread: np.ndarray
) -> dict[str, Any]:
    """From the cells that were labelled twice, with their `predictors`."""
    from scipy.optimize import minimize

    size = len(QUANTIFIERS)
    given, said = np.eye(size)[first], np.eye(size)[second]
    terms = 1, np.arcsinh(4 * residual)[:, None], spread

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        found = second_labels(flat.reshape(-1, size, size), first, residual, spread)
        slopes = np.ravel([given.T @ ((found - said) * term) for term in terms])
        return PENALTY * flat @ flat - np.log(found[said > 0]).sum(), slopes + 2 * PENALTY * flat

    fitted = minimize(loss, np.zeros(len(terms) * size**2), jac=True, method="L-BFGS-B").x
    counts = given.T @ said + 0.5
    return {
        "confusion": (counts / counts.sum(axis=1, keepdims=True)).round(4).tolist(),
        "coefficients": fitted.reshape(-1, size, size).round(3).tolist(),
    }
