"""Simulated active learning: hide the labels, reveal those that a strategy asks for, and score."""

import numpy as np
import pandas as pd

from quantmap.evaluation.measures import spearman
from quantmap.mapping.active import most_uncertain
from quantmap.mapping.method import Method, Training
from quantmap.mapping.thresholding import QuantifierThresholds, assign_quantifiers
from quantmap.quantifiers.scoring import confusion, precision

ROUNDS = 10
LAST_SHARE = 0.5  # of the training concepts' labels
SUGGESTED, RANDOM = "suggested", "random"


def simulate(
    kind: type[Method], everything: Training, train: list[str], test: list[str]
) -> pd.DataFrame:
    """Scores on the test concepts after each round. Both strategies start from the same labels."""
    norms, features = everything.norms, everything.norms.features
    pool, gold = norms.about(train), norms.about(test)
    cells, test_cells = pool.cells(norms.concepts, features), gold.cells(norms.concepts, features)
    place = np.full((len(norms.concepts), len(features)), -1)
    place[cells] = np.arange(len(pool))
    step = max(1, int(len(pool) * LAST_SHARE / ROUNDS))
    order = np.random.default_rng(everything.options.seed).permutation(len(pool))

    records = []
    for strategy in (SUGGESTED, RANDOM):
        revealed = np.zeros(len(pool), bool)
        revealed[order[: max(step, 20)]] = True
        for number in range(1, ROUNDS + 1):
            training = everything.on(pool.where(revealed))
            method = kind.fit(training)
            answer = method.predict(everything.concepts, everything.features).overall
            quantifiers, probabilities = assign_quantifiers(
                answer, QuantifierThresholds.fit(method, training), norms.weights.array()
            )
            score = spearman(answer.share[test_cells], gold.shares)
            p = precision(confusion(quantifiers[test_cells], gold.quantifiers))
            records.append((strategy, number, int(revealed.sum()), score, p))
            if strategy == RANDOM:
                revealed[order[: revealed.sum() + step]] = True
            else:
                is_open = (place >= 0) & ~revealed[place]
                revealed[place[*most_uncertain(probabilities, is_open, step).T]] = True
    return pd.DataFrame(records, columns=["strategy", "round", "labels", "spearman", "p"])


def labels_saved(curves: pd.DataFrame, measure: str) -> float:
    """The share of random choice's labels that suggestion does not need for its last score.

    NaN if suggestion never gets there.
    """
    rounds = curves.groupby(["strategy", "round"], as_index=False)[["labels", measure]].mean()
    means = rounds.set_index(["strategy", "labels"])[measure]
    goal, ours = means[RANDOM].iloc[-1], means[SUGGESTED].cummax()
    if not ours.iloc[-1] >= goal:
        return np.nan
    after = int(np.argmax(ours.to_numpy() >= goal))
    around = ours.iloc[max(0, after - 1) : after + 1]
    return float(1 - np.interp(goal, around, around.index) / means[RANDOM].index[-1])
