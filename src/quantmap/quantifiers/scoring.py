"""The paper's score for a generated quantifier (its Table 7 and equation 1)."""

import numpy as np

# Rows are the generated quantifier and columns the gold one, from no to all. The 0.2 between few
# and some is as printed, though the weights would give 0.3.
DISTANCES = np.array(
    [
        [0, -0.05, -0.35, -0.95, -1],
        [-0.05, 0, 0.2, 0.9, 0.95],
        [-0.35, -0.2, 0, 0.6, 0.65],
        [-0.95, -0.9, -0.6, 0, 0.05],
        [-1, -0.95, -0.65, -0.05, 0],
    ]
)
ENTAILED = DISTANCES >= 0  # the generated statement is true, given the gold one
SCORES = np.where(ENTAILED, 1 - DISTANCES, DISTANCES)


def confusion(generated: np.ndarray, gold: np.ndarray) -> np.ndarray:
    matrix = np.zeros(SCORES.shape, int)
    np.add.at(matrix, (generated, gold), 1)
    return matrix


def precision(matrix: np.ndarray) -> float:
    """The paper's P, from a confusion matrix."""
    return float((matrix * SCORES).sum() / matrix.sum())


def true_share(matrix: np.ndarray) -> float:
    return float(matrix[ENTAILED].sum() / matrix.sum())


def best_statement(probabilities: np.ndarray) -> np.ndarray:
    """The quantifier with the best expected score. In doubt, that is the safer claim."""
    return np.asarray((probabilities @ SCORES.T).argmax(axis=-1))
