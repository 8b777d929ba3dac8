"""Active learning: which pairs are most worth annotating."""

import numpy as np

from quantmap.quantifiers.scale import QUANTIFIERS


def most_uncertain(probabilities: np.ndarray, is_open: np.ndarray, number: int) -> np.ndarray:
    """(row, column) of open cells whose place on the scale is least certain, the worst first.

    Each choice discounts the rest of its row and column, which its label will also inform.
    """
    places = np.arange(len(QUANTIFIERS))
    doubt = np.where(is_open, probabilities @ places**2 - (probabilities @ places) ** 2 + 1e-9, 0)
    by_row, by_column = np.zeros(doubt.shape[0]), np.zeros(doubt.shape[1])
    chosen = []
    for _ in range(min(number, int(is_open.sum()))):
        row, column = np.unravel_index(doubt.argmax(), doubt.shape)
        chosen.append((row, column))
        doubt[row, column] = 0
        for line, taken, index in (
            (doubt[row], by_row, row),
            (doubt[:, column], by_column, column),
        ):
            taken[index] += 1
            line *= (taken[index] + 4) / (taken[index] + 5)
    return np.array(chosen, int).reshape(-1, 2)
