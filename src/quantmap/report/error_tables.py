"""Where the study's method fails: its worst answers, and its scores by feature and by concept."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from quantmap.evaluation.measures import spearman_within
from quantmap.evaluation.runs import Run
from quantmap.quantifiers.scale import QUANTIFIERS
from quantmap.report.context import ABSENT, Report, Table, run_name
from quantmap.report.type_tables import feature_types

WORST = 200


def error_tables(report: Report) -> Iterator[Table]:
    name = report.experiments.merged_name
    model, rival = report.model(name), report.strongest_baseline(name)
    pairs = _by_pair(report, model)
    pairs["baseline"] = _by_pair(report, rival)["error"]
    pairs = pairs.reset_index()
    pairs["type"] = [report.types.get(feature, ABSENT) for feature in pairs["feature"]]
    basis = (
        f"By {run_name(model)}, on {report.set_name(name)}. A pair that several splits held out has its "
        "mean prediction. The error is the distance from the predicted share to the gold share."
    )
    yield _worst(pairs, basis)
    for column in ("feature", "concept"):
        note = f"{basis} The baseline is {run_name(rival)}. A gain above 0 means that the model errs less."
        yield _grouped(pairs, column, note)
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
    return Table("worst-errors", "The worst errors", note, cells, True, is_sortable=True)


def _grouped(pairs: pd.DataFrame, column: str, note: str) -> Table:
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
    title, note = f"Scores by {column}", f"{note} Those with the most error in total come first."
    return Table(f"by-{column}", title, note, cells.reset_index(), True, is_sortable=True)


def _cell(value: float) -> str:
    return ABSENT if np.isnan(value) else f"{value:z.2f}"
