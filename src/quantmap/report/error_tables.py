"""Where the study's method fails: its worst answers, and its scores by feature and by concept."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from quantmap.evaluation.measures import spearman_within
from quantmap.evaluation.runs import Run
from quantmap.quantifiers.scale import QUANTIFIERS
from quantmap.report.context import ABSENT, Report, Table, run_name
from quantmap.report.glossary import PAIR_TERMS
from quantmap.report.rivals import baselines
from quantmap.report.type_tables import feature_types

WORST = 200
_TERMS = PAIR_TERMS | {
    "gold share": "The share that the norms give the pair.",
    "predicted share": "The method's prediction, averaged over the splits that held the concept out.",
    "error": "The distance between the predicted share and the gold share.",
    "type": "The kind of feature, as the norms or the study's file of types give it.",
    "pairs": "How many of the row's labelled pairs were held out.",
    "mean error": "The mean distance between the predicted share and the gold share.",
    "gain": "The baseline's error minus the mean error. Above 0, the method beats the baseline.",
    "Spearman": "It is taken over the row's pairs.",
    ABSENT: "For Spearman, the pairs are fewer than three or all have the same gold. For a type, the "
    "feature has none.",
}


def error_tables(report: Report) -> Iterator[Table]:
    name = report.experiments.merged_name
    model = report.model(name)
    errors = {run: _by_pair(report, run)["error"] for run in baselines(report, name)}
    rival = min(errors, key=lambda run: round(errors[run].mean(), 9))
    pairs = _by_pair(report, model).assign(baseline=errors[rival])
    pairs = pairs.reset_index()
    pairs["type"] = [report.types.get(feature, ABSENT) for feature in pairs["feature"]]
    basis = f"Predictions ({run_name(model)}) for unseen concepts of {report.set_name(name)}."
    terms = _TERMS | {
        "baseline's error": "The mean error of the baseline that errs least over the whole set "
        f"({run_name(rival)})."
    }
    yield _worst(pairs, f"{basis} These are the pairs with the largest error, up to {WORST}.")
    yield from (_grouped(pairs, column, basis, terms) for column in ("feature", "concept"))
    yield feature_types(report)


def _by_pair(report: Report, run: Run) -> pd.DataFrame:
    held_out = report.results.of(report.results.pairs, run)
    pairs = held_out.groupby(["concept", "feature"]).agg(
        gold=("gold", "first"), label=("gold_quantifier", "first"), predicted=("predicted", "mean")
    )
    return pairs.assign(error=(pairs["predicted"] - pairs["gold"]).abs())


def _worst(pairs: pd.DataFrame, note: str) -> Table:
    worst = pairs.nlargest(WORST, "error")
    cells = worst[["concept", "feature"]].assign(gold=np.array(QUANTIFIERS)[worst["label"]])
    cells[["gold share", "predicted share", "error"]] = worst[["gold", "predicted", "error"]].map(
        _cell
    )
    return Table(
        "worst-errors",
        "The worst errors",
        note,
        cells,
        _TERMS,
        2,
        has_gold_rows=True,
        is_sortable=True,
    )


def _grouped(pairs: pd.DataFrame, column: str, note: str, terms: dict[str, str]) -> Table:
    groups = pairs.groupby(column)
    scores = (
        groups[["error", "baseline"]].mean().set_axis(["mean error", "baseline's error"], axis=1)
    )
    scores["gain"] = scores["baseline's error"] - scores["mean error"]
    scores["Spearman"] = spearman_within(pairs, column)
    # One pair says little, so the order is that of the total error.
    cells = scores.loc[groups["error"].sum().sort_values(ascending=False).index].map(_cell)
    cells.insert(0, "pairs", groups.size())
    if column == "feature" and (pairs["type"] != ABSENT).any():
        cells.insert(0, "type", groups["type"].first())
    title, note = f"Scores by {column}", f"{note} The rows start in order of their total error."
    cells = cells.reset_index()
    return Table(f"by-{column}", title, note, cells, terms, has_gold_rows=True, is_sortable=True)


def _cell(value: float) -> str:
    return ABSENT if np.isnan(value) else f"{value:z.2f}"
