"""Predictions that ignore the concept. Each measure has its own best guess, so there are several."""

import numpy as np
import pandas as pd

from quantmap.evaluation.splits import draw
from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import NO, QUANTIFIERS
from quantmap.quantifiers.scoring import ENTAILED, best_statement
from quantmap.quantifiers.weights import Weights

FOLDS = 10
_OTHERS = "over other concepts of these norms"
_ORDERS = {"auc", "spearman", "spearman_within_concept", "top_feature"}
_CHOICES = {"f1", "precision", "recall", "accuracy", "exact", "true", "p", "mean_error"}
# Each one's description, and the measures on which it competes. The first wins a tie.
_RIVALS = {
    "own_mean": (f"each feature's mean {_OTHERS}", _ORDERS | _CHOICES),
    "own_mode": (f"each feature's most common label {_OTHERS}", _CHOICES),
    "own_median": (f"each feature's median {_OTHERS}", {"mean_error"}),
    "own_best": (f"each feature's label with the best score P {_OTHERS}", {"p"}),
    "own_safest": (f"each feature's label that is most often true {_OTHERS}", {"true"}),
    "own_threshold": (
        f"yes for the features that hold most often, cut where F1 is best {_OTHERS}",
        {"f1", "recall"},
    ),
    "own_rank": (f"each feature's mean rank {_OTHERS}", _ORDERS),
    "own_place": (f"each feature's mean rank within a concept, {_OTHERS}", _ORDERS),
    "own_top": (f"how often each feature is a concept's highest, {_OTHERS}", {"top_feature"}),
    "training_mean": ("each feature's mean in the model's training norms", _ORDERS | _CHOICES),
    "training_mode": ("each feature's most common label in the model's training norms", _CHOICES),
}
BASELINES = {name: meaning for name, (meaning, _) in _RIVALS.items()}
MEASURES = {name: measures for name, (_, measures) in _RIVALS.items()}


def training_baselines(
    training: Norms, features: np.ndarray, given_relevant: bool
) -> dict[str, np.ndarray]:
    counts = training.label_counts()
    sums = np.bincount(training.cells([], training.features)[1], training.shares)
    if not given_relevant:  # a feature that nobody listed for a concept then counts as "no"
        asked_of_all = training.pairs["feature"][training.pairs["exhaustive"]].unique()
        is_listing = ~pd.Index(training.features).isin(asked_of_all)
        counts[:, NO] += is_listing * (len(training.concepts) - counts.sum(axis=1))
    means, columns = sums / counts.sum(axis=1), pd.Index(training.features).get_indexer(features)
    modes = np.append(counts.argmax(axis=1), counts.sum(axis=0).argmax())
    return {
        "training_mean": np.append(means, means.mean())[columns].round(12),
        "training_mode": training.weights.array()[modes][columns],
    }


def predict_baselines(table: pd.DataFrame, weights: Weights) -> dict[str, np.ndarray]:
    """The `own_` baselines' shares for each pair, from the gold of other concepts.

    By folds: leaving out one concept at a time would rank each feature's concepts backwards.
    """
    order = sorted(table["concept"].unique(), key=draw)
    folds = table["concept"].map({name: n % FOLDS for n, name in enumerate(order)}).to_numpy()
    by_concept = table["gold"].groupby(table["concept"])
    gold = table[["gold", "gold_quantifier"]].assign(
        feature=pd.factorize(table["feature"])[0],
        own_place=by_concept.rank(pct=True),
        own_top=(table["gold"] == by_concept.transform("max")).astype(float),
    )
    # With a single concept there are no others to learn from.
    found = {n: table["training_mean"].to_numpy(copy=True) for n in BASELINES if "own_" in n}
    for fold in np.unique(folds) if len(order) > 1 else ():
        others, asked = gold[folds != fold], gold["feature"][folds == fold]
        by_feature, overall = _guesses(others, weights), _guesses(others.assign(feature=0), weights)
        guesses = by_feature.reindex(asked).fillna(overall.iloc[0])
        for name, shares in found.items():
            shares[folds == fold] = guesses[name].round(12)
    return found


def _guesses(pairs: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    """A row for each feature, and a column for each baseline."""
    groups = pairs.assign(own_rank=pairs["gold"].rank(pct=True)).groupby("feature")
    found = groups[["own_rank", "own_place", "own_top"]].mean()
    counts = np.zeros((len(found), len(QUANTIFIERS)))
    np.add.at(counts, (groups.ngroup().to_numpy(), pairs["gold_quantifier"].to_numpy()), 1)
    means, shares = groups["gold"].mean().to_numpy(), weights.array()
    return found.assign(
        own_mean=means,
        own_median=groups["gold"].median(),
        own_mode=shares[counts.argmax(axis=1)],
        own_best=shares[best_statement(counts)],
        own_safest=shares[(counts @ ENTAILED.T).argmax(axis=1)],
        own_threshold=(means >= _best_cut(means, counts.sum(axis=1))).astype(float),
    )


def _best_cut(rates: np.ndarray, sizes: np.ndarray) -> float:
    """The rate from which affirming every pair of a feature gives the best F1."""
    order = np.argsort(-rates, kind="stable")
    hits = np.cumsum((rates * sizes)[order])
    return float(rates[order][np.argmax(hits / (np.cumsum(sizes[order]) + hits[-1]))])
