"""How the method does with fewer labels: learning curves, and active learning."""

import pandas as pd

from quantmap.evaluation.runs import Run
from quantmap.evaluation.simulation import LAST_SHARE, RANDOM, SUGGESTED, labels_saved
from quantmap.report.context import (
    ABSENT,
    PAPER_METHOD,
    Report,
    Table,
    mean_and_sd,
    over_splits,
    run_name,
)


def learning_runs(report: Report) -> list[Run]:
    first = report.experiments.first
    plsr = Run(first, report.about.best_space, PAPER_METHOD)
    return list(dict.fromkeys([report.model(first), plsr, report.baseline(first)]))


def learning_curve(report: Report, run: Run) -> dict[int, pd.Series]:
    """Scores by the number of training concepts, all on the same splits."""
    results, curve = report.results, {}
    fits = results.of(results.fits, run, "curve")
    steps = [("curve", fraction) for fraction in sorted(fits["fraction"].unique())]
    for kind, fraction in [*steps, ("split", 1.0)] if steps else []:
        size = int(results.values(run, "train_concepts", kind, fraction).iloc[0])
        scores = results.values(run, "spearman", kind, fraction)
        curve[size] = scores[scores.index.isin(fits["number"])]
    return curve


def learning_basis(report: Report) -> str:
    """Which splits the learning curve rests on. Empty if there is no curve."""
    curve = learning_curve(report, report.model(report.experiments.first))
    return over_splits(len(curve[max(curve)]), report.splits) if curve else ""


def active_basis(report: Report, curves: pd.DataFrame) -> str:
    return (
        f"{over_splits(curves['number'].nunique(), report.splits)} It ends with {LAST_SHARE:.0%} of the "
        "training labels, where the headline has them all."
    )


def generalisation(report: Report) -> Table:
    columns = {}
    for run in learning_runs(report):
        cells = {
            f"{size} training concepts": mean_and_sd(s)
            for size, s in learning_curve(report, run).items()
        }
        cells["animals, with other animals in training"] = report.cell(run, "spearman_animals")
        cells["animals, with none in training"] = report.cell(run, "spearman", "category")
        columns[run_name(run)] = cells
    table = pd.DataFrame(columns).rename_axis("setting")
    table = table[(table != ABSENT).any(axis=1)].reset_index()
    note = (
        f"Spearman on {report.set_name(report.experiments.first)}. {learning_basis(report)}".strip()
    )
    return Table("generalisation", "Fewer concepts, and a whole category held out", note, table)


def _saving_in_words(curves: pd.DataFrame, measure: str) -> str:
    saved = labels_saved(curves, measure)
    return (
        "not at all within the simulation" if pd.isna(saved) else f"with {saved:.0%} fewer labels"
    )


def active_learning(report: Report, curves: pd.DataFrame) -> Table:
    rows = []
    for step, part in curves.groupby("round"):
        row: dict[str, object] = {"round": step, "labels": round(part["labels"].mean())}
        for measure, label in (("spearman", "Spearman"), ("p", "P")):
            for strategy in (SUGGESTED, RANDOM):
                row[f"{label}, {strategy}"] = mean_and_sd(
                    part[measure][part["strategy"] == strategy]
                )
        rows.append(row)
    note = (
        f"Labels of {report.set_name(curves['experiment'].iloc[0])}'s training concepts are hidden, then "
        f"revealed as asked for. Scores are on the test concepts. {active_basis(report, curves)} "
        f"Suggestion reaches random choice's last Spearman {_saving_in_words(curves, 'spearman')}, "
        f"and its last P {_saving_in_words(curves, 'p')}."
    )
    return Table("active-learning", "Active learning", note, pd.DataFrame(rows))
