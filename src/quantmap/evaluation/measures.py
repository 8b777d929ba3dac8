"""Measures of one set of held-out predictions."""

import numpy as np
import pandas as pd

from quantmap.core.arrays import centred_ranks
from quantmap.quantifiers.scale import ALL, PROBABILITIES, SOME
from quantmap.quantifiers.scoring import confusion, precision, true_share
from quantmap.quantifiers.thresholds import cross_validated_quantifiers

FEWEST_PAIRS = 3
BINS = 10
ACCEPTED_FROM = 0.75  # three of four judges
FALSE_ALARMS = 0.05


def spearman(predicted: np.ndarray, gold: np.ndarray) -> float:
    """NaN where the gold has no order to find, and 0 where the prediction offers none."""
    if len(gold) < FEWEST_PAIRS or np.ptp(gold) == 0:
        return np.nan
    if np.ptp(predicted) == 0:
        return 0.0
    first, second = centred_ranks(predicted), centred_ranks(gold)
    return float(first @ second / np.sqrt((first @ first) * (second @ second)))


def pooled(pairs: pd.DataFrame, column: str = "predicted") -> float:
    return spearman(pairs[column].to_numpy(), pairs["gold"].to_numpy())


def within_feature(pairs: pd.DataFrame) -> float:
    """The mean Spearman across concepts, over the features whose gold varies."""
    return float(spearman_within(pairs, "feature").mean())


def spearman_within(pairs: pd.DataFrame, column: str) -> pd.Series:
    """For each value of `column` whose gold varies."""
    if (pairs := pairs.dropna(subset=column)).empty:
        return pd.Series(dtype=float)
    groups, names = pd.factorize(pairs[column], sort=True)
    sizes = np.bincount(groups)

    def within(values: pd.Series) -> np.ndarray:
        ranks = centred_ranks(groups * (len(groups) + 1.0) + centred_ranks(values.to_numpy(float)))
        return np.asarray(ranks - (np.bincount(groups, ranks) / sizes)[groups])

    x, y = within(pairs["predicted"]), within(pairs["gold"])
    both, xx, yy = (np.bincount(groups, terms) for terms in (x * y, x * x, y * y))
    found = pd.Series(both / np.sqrt(xx * yy).clip(1e-12), names.rename(column))
    return found[(yy > 0) & (sizes >= FEWEST_PAIRS)]


def against_annotators(predicted: np.ndarray, annotators: np.ndarray) -> float:
    """The mean Spearman with each annotator, on the pairs that they labelled."""
    return _mean([spearman(predicted[~np.isnan(a)], a[~np.isnan(a)]) for a in annotators.T])


def human_agreement(annotators: np.ndarray) -> dict[str, float]:
    """One annotator against another, and the mean of the rest against each."""
    full = annotators[~np.isnan(annotators).any(axis=1)].T
    each = range(len(full) if len(full) > 1 else 0)
    rest = [np.delete(full, i, axis=0).mean(axis=0).round(12) for i in each]
    return {
        "one_annotator": _mean([spearman(full[i], full[j]) for i in each for j in range(i)]),
        "other_annotators": _mean([spearman(rest[i], full[i]) for i in each]),
    }


def by_paper_protocol(pairs: pd.DataFrame, seed: int) -> np.ndarray:
    shares, gold = pairs["predicted"].to_numpy(), pairs["gold_quantifier"].to_numpy()
    return cross_validated_quantifiers(shares, gold, seed)


def of_quantifiers(generated: np.ndarray, gold: np.ndarray) -> dict[str, float]:
    matrix = confusion(generated, gold)
    return {
        "p": precision(matrix),
        "true": true_share(matrix),
        "exact": matrix.trace() / matrix.sum(),
    }


def of_top_quantifier(pairs: pd.DataFrame) -> dict[str, float]:
    """Of the most probable quantifier, or of the only one where there are no probabilities."""
    probabilities, gold = pairs[PROBABILITIES].to_numpy(), pairs["gold_quantifier"].to_numpy()
    is_bare = np.isnan(probabilities).any()
    top = pairs["quantifier"].to_numpy() if is_bare else probabilities.argmax(axis=1)
    found = {
        "all_precision": _mean(gold[top == ALL] == ALL),
        "all_recall": _mean(top[gold == ALL] == ALL),
    }
    if not is_bare:
        bins = reliability(probabilities.max(axis=1), top == gold)
        gaps = (bins["stated"] - bins["observed"]).abs()
        found["calibration_error"] = float(np.average(gaps, weights=bins["pairs"]))
    return found


def reliability(stated: np.ndarray, outcomes: np.ndarray) -> pd.DataFrame:
    """In each tenth of the probability scale: what was stated, and how often it was so."""
    table = pd.DataFrame({"stated": stated, "observed": outcomes}, dtype=float)
    bins = table.groupby(np.minimum((stated * BINS).astype(int), BINS - 1))
    return bins.mean().assign(pairs=bins.size())


def of_applicability(pairs: pd.DataFrame) -> dict[str, float]:
    """Pairs that no judge accepts against those that most do. The rest are not scored."""
    from sklearn.metrics import roc_curve  # slow to import

    clear = pairs[(pairs["gold"] == 0) | (pairs["gold"] >= ACCEPTED_FROM)]
    is_true = clear["gold"] > 0
    if is_true.nunique() < 2:
        return {}
    false_rates, true_rates, _ = roc_curve(is_true.to_numpy(), clear["predicted"].to_numpy())
    found = {
        "auc": float(np.trapezoid(true_rates, false_rates)),
        "true_at_5_false": float(np.interp(FALSE_ALARMS, false_rates, true_rates)),
    }
    if (clear["quantifier"] >= 0).all():
        affirmed = clear["quantifier"] >= SOME
        found |= {
            "false_affirmed": affirmed[~is_true].mean(),
            "true_affirmed": affirmed[is_true].mean(),
            "affirmed_precision": is_true[affirmed].mean(),
        }
    return found


def _mean(values: np.ndarray | list[float]) -> float:
    kept = np.asarray(values, float)[~np.isnan(values)]
    return float(kept.mean()) if len(kept) else np.nan
