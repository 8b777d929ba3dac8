"""The four thresholds that turn a predicted share into a quantifier."""

import numpy as np

from quantmap.quantifiers.scoring import SCORES

FOLDS = 5
UNREACHED = 1e9  # beyond any share, and unlike infinity it can be stored as JSON


def fit_thresholds(shares: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """The thresholds with the best total score, exactly, by dynamic programming."""
    values, groups = np.unique(shares, return_inverse=True)
    # totals[q, i]: the score of calling the i lowest values q.
    gains = np.array([np.bincount(groups, row[gold]) for row in SCORES])
    totals = np.pad(gains.cumsum(axis=1), ((0, 0), (1, 0)))
    best, leads = totals[0], []
    for total in totals[1:]:
        leads.append(best - total)  # of starting this quantifier at i
        best = total + np.maximum.accumulate(leads[-1])
    cuts = [len(values)]
    for lead in reversed(leads):
        cuts.insert(0, int(lead[: cuts[0] + 1].argmax()))
    between = np.concatenate([[-UNREACHED], (values[1:] + values[:-1]) / 2, [UNREACHED]])
    return between[cuts[:-1]]


def apply_thresholds(shares: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    return np.asarray(np.searchsorted(thresholds, shares, side="left"))


def cross_validated_quantifiers(shares: np.ndarray, gold: np.ndarray, seed: int) -> np.ndarray:
    """The paper's protocol: name each fifth of the pairs with thresholds from the other four."""
    folds = np.random.default_rng(seed).permutation(len(shares)) % FOLDS
    generated = np.zeros(len(shares), int)
    for held_out in (folds == fold for fold in range(FOLDS)):
        if not held_out.all():
            thresholds = fit_thresholds(shares[~held_out], gold[~held_out])
            generated[held_out] = apply_thresholds(shares[held_out], thresholds)
    return generated
