"""Scoring a fitted model's answers against anyone's judgements."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from quantmap.evaluation.baselines import BASELINES, MEASURES, predict_baselines
from quantmap.evaluation.bootstrap import Bootstrap
from quantmap.evaluation.intervals import interval
from quantmap.evaluation.measures import ACCEPTED_FROM, spearman, spearman_within
from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import QUANTIFIERS
from quantmap.quantifiers.scoring import ENTAILED, SCORES
from quantmap.quantifiers.weights import Weights

YES_NO, LABELS, NUMBERS = "yes or no", "quantifiers", "shares or ratings"
AFFIRMED_FROM = 0.5  # the share
WORST = 20


@dataclass(frozen=True)
class Evaluation:
    """What `Model.evaluate` returns.

    Attributes
    ----------
    question : {"open", "given relevant"}
    reason : str
        Why that question was asked.
    labels : {"yes or no", "quantifiers", "shares or ratings"}
    pairs, skipped : int
        How many pairs were scored, and how many the model could not answer.
    notes : list of str
        What was left out, and why.
    scores : dict
        By group of pairs, then by measure: `value`, its 95% interval `low` to `high`, and the
        same for the no-vector `baseline` that is strongest on that measure, with its `name`.
        Each group also has its number of `pairs`.
    by_feature, by_concept, by_type : DataFrame
    answers : DataFrame
        Every scored pair, the worst error first.
    """

    question: str
    reason: str
    labels: str
    pairs: int
    skipped: int
    notes: list[str]
    scores: dict[str, dict[str, Any]]
    by_feature: pd.DataFrame
    by_concept: pd.DataFrame
    by_type: pd.DataFrame
    answers: pd.DataFrame

    @property
    def worst_errors(self) -> pd.DataFrame:
        return self.answers.head(WORST)

    def to_dict(self) -> dict[str, Any]:
        """Everything but `answers`, ready for JSON."""
        plain = {k: v for k, v in vars(self).items() if not isinstance(v, pd.DataFrame)}
        for name in ("by_type", "by_feature", "by_concept", "worst_errors"):
            table = getattr(self, name).round(4)
            plain[name] = table.astype(object).where(table.notna(), None).to_dict("records")
        return plain


def choose_question(norms: Norms, given_relevant: bool | None) -> tuple[bool, str]:
    if given_relevant is not None:
        return given_relevant, "as you asked"
    if norms.pairs["exhaustive"].any():
        return False, "as these norms also judge features that do not apply"
    return True, "as these norms judge only features that were listed for each concept"


def score_answers(
    answers: pd.DataFrame,
    norms: Norms,
    types: Mapping[str, str],
    question: tuple[bool, str],
    notes: list[str],
) -> Evaluation:
    """`answers` has a row for each pair of `norms`: its share, quantifier (-1 for none), known,
    the training baselines, and whether the model trained on the pair, its concept and its feature."""
    labels = _kind_of_labels(norms)
    table = answers.assign(gold=norms.shares, gold_quantifier=norms.quantifiers)
    table = table.assign(
        **predict_baselines(table, norms.weights), type=table["feature"].map(types)
    )
    table = table[table["quantifier"] >= 0]
    table = table.assign(error=(table["share"] - table["gold"]).abs())
    groups = {
        "all": table,
        "trained_pairs": table[table["trained_pair"]],
        "untrained_pairs": table[~table["trained_pair"]],
        "unseen_concepts": table[~table["seen_concept"]],
        "unseen_features": table[~table["seen_feature"]],
    }
    scores: dict[str, dict[str, Any]] = {}
    for name, pairs in groups.items():
        if len(pairs):
            is_whole = name != "all" and len(pairs) == len(table)
            scores[name] = scores["all"] if is_whole else _scores(pairs, labels, norms.weights)
    shown = table.assign(quantifier=np.array(QUANTIFIERS)[table["quantifier"]])
    shown = shown[["concept", "feature", "gold", "share", "quantifier", "known", "error"]]
    return Evaluation(
        "given relevant" if question[0] else "open",
        question[1],
        labels,
        len(table),
        len(answers) - len(table),
        notes,
        scores,
        _breakdown(table, "feature"),
        _breakdown(table, "concept"),
        _breakdown(table, "type"),
        shown.sort_values("error", ascending=False, kind="stable", ignore_index=True),
    )


def _kind_of_labels(norms: Norms) -> str:
    if np.isin(norms.shares, (0, 1)).all():
        return YES_NO
    is_labelled = np.isin(norms.shares, norms.weights.array()) | (norms.pairs["labels"] != "")
    return LABELS if is_labelled.all() else NUMBERS


def _scores(pairs: pd.DataFrame, labels: str, weights: Weights) -> dict[str, Any]:
    bootstrap = Bootstrap(pairs["concept"].to_numpy())

    def measures(column: str, quantifiers: np.ndarray) -> dict[str, Callable[[], np.ndarray]]:
        return _measures(bootstrap, pairs.assign(predicted=pairs[column]), quantifiers, labels)

    def summary(values: np.ndarray) -> dict[str, float]:
        numbers = (
            values[0],
            *(interval(values[1:]) if np.isfinite(values[1:]).any() else values[[0, 0]]),
        )
        return {
            k: round(float(v), 4) for k, v in zip(("value", "low", "high"), numbers, strict=True)
        }

    rivals = {
        name: measures(name, weights.quantifier_of(pairs[name].to_numpy())) for name in BASELINES
    }
    scores: dict[str, Any] = {"pairs": len(pairs), "concepts": pairs["concept"].nunique()}
    for name, measure in measures("share", pairs["quantifier"].to_numpy()).items():
        if not np.isfinite((values := measure())[0]):
            continue
        tried = {rival: rivals[rival][name]() for rival in BASELINES if name in MEASURES[rival]}
        sign = -1 if name == "mean_error" else 1
        defined = [rival for rival in tried if np.isfinite(tried[rival][0])]
        best = max(defined, key=lambda rival: round(sign * tried[rival][0], 9), default=None)
        baseline = None if best is None else summary(tried[best]) | {"name": best}
        scores[name] = summary(values) | {"baseline": baseline}
    known, gold = pairs["known"].to_numpy(bool), pairs["gold"].to_numpy()
    scores["known"] = summary(bootstrap.ratio(known)) | {"baseline": None}
    if (
        labels == YES_NO
        and (affirmed := known & (pairs["share"] >= AFFIRMED_FROM).to_numpy()).any()
    ):
        precision = bootstrap.ratio(affirmed * gold, affirmed)
        scores["precision_where_known"] = summary(precision) | {"baseline": None}
    return scores


def _measures(
    bootstrap: Bootstrap, pairs: pd.DataFrame, quantifiers: np.ndarray, labels: str
) -> dict[str, Callable[[], np.ndarray]]:
    """Those that suit the labels, each to be worked out when it is called."""
    predicted, gold = pairs["predicted"].to_numpy(), pairs["gold"].to_numpy()
    ratio, by_concept = bootstrap.ratio, bootstrap.mean_over_concepts
    if labels == YES_NO:
        affirmed = predicted >= AFFIRMED_FROM
        return {
            "auc": lambda: bootstrap.auc(predicted, gold),
            "f1": lambda: ratio(2 * affirmed * gold, affirmed + gold),
            "precision": lambda: ratio(affirmed * gold, affirmed),
            "recall": lambda: ratio(affirmed * gold, gold),
            "accuracy": lambda: ratio(affirmed == gold),
        }
    found = {
        "spearman": lambda: bootstrap.spearman(predicted, gold),
        "spearman_within_concept": lambda: by_concept(spearman_within(pairs, "concept")),
    }
    if labels == LABELS:
        cells = quantifiers, pairs["gold_quantifier"].to_numpy()
        found["exact"] = lambda: ratio(cells[0] == cells[1])
        found["true"] = lambda: ratio(ENTAILED[cells])
        found["p"] = lambda: ratio(SCORES[cells])
    else:
        clear = np.select([gold == 0, gold >= ACCEPTED_FROM], [0, 1], np.nan)
        found["top_feature"] = lambda: by_concept(_top_feature_is_right(pairs))
        found["auc"] = lambda: bootstrap.auc(predicted, clear)
    return found | {"mean_error": lambda: ratio(np.abs(predicted - gold))}


def _top_feature_is_right(pairs: pd.DataFrame) -> pd.Series:
    """By concept. Where the prediction ties, each tied feature counts for its part."""
    by_concept = pairs.groupby("concept")
    is_top = pairs[["predicted", "gold"]] == by_concept[["predicted", "gold"]].transform("max")
    chosen = is_top[is_top["predicted"]]
    right = chosen["gold"].groupby(pairs["concept"]).mean()
    return right[by_concept["gold"].nunique() > 1]


def _breakdown(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """The largest mean error first. A feature's own mean cannot rank its concepts."""
    table = table.assign(baseline_error=(table["own_mean"] - table["gold"]).abs())
    table = table.dropna(subset=column)
    groups = table.groupby(column)
    found = groups.agg(
        pairs=("error", "size"),
        mean_error=("error", "mean"),
        baseline_error=("baseline_error", "mean"),
    )
    found["spearman"] = spearman_within(table.assign(predicted=table["share"]), column)
    if column != "feature":
        found["baseline_spearman"] = pd.Series(
            {k: spearman(g["own_mean"].to_numpy(), g["gold"].to_numpy()) for k, g in groups},
            dtype=float,
        )
    return found.sort_values("mean_error", ascending=False, kind="stable").reset_index()
