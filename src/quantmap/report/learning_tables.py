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
from quantmap.report.rivals import baseline_cell, best_baseline, named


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
        f"{over_splits(curves['number'].nunique(), report.splits)} The last round has {LAST_SHARE:.0%} of "
        "the training labels, whereas the headline has them all."
    )


def generalisation(report: Report) -> Table:
    first, columns = report.experiments.first, {}
    among, apart = "animals, with other animals in training", "animals, with none in training"
    for run in learning_runs(report):
        cells = {
            f"{size} training concepts": mean_and_sd(s)
            for size, s in learning_curve(report, run).items()
        }
        cells[among] = report.cell(run, "spearman_animals")
        cells[apart] = report.cell(run, "spearman", "category")
        columns[run_name(run)] = cells
    terms = dict.fromkeys(columns, "The score of this method, with this space.") | {
        "setting": "How many concepts the method was trained on, or which it was tested on.",
        among: "The study's usual splits, scored on the animals among their test concepts.",
        apart: "One split, which holds out every animal.",
        ABSENT: "Only the methods of the other columns were run in this setting.",
    }
    columns["best baseline"] = {among: baseline_cell(report, first, "spearman_animals")}
    if curve := learning_curve(report, report.model(first)):
        rival, splits = best_baseline(report, first), curve[max(curve)].index
        score = mean_and_sd(report.results.values(rival, "spearman").reindex(splits).dropna())
        columns["best baseline"][f"{max(curve)} training concepts"] = named(score, run_name(rival))
    table = pd.DataFrame(columns).fillna(ABSENT).rename_axis("setting")
    table = table[(table != ABSENT).any(axis=1)].reset_index()
    note = f"Spearman on unseen concepts of {report.set_name(first)}."
    if curve and (count := len(curve[max(curve)])) < report.splits:
        note += (
            f" The rows that count training concepts use {count} of the {report.splits} splits, so they "
            "can differ from the headline."
        )
    title = "Fewer concepts, and a whole category held out"
    return Table("generalisation", title, note, table, terms)


def _saving(curves: pd.DataFrame, measure: str, label: str) -> str:
    if pd.isna(saved := labels_saved(curves, measure)):
        return f"Suggested labels never reach the final {label} of random ones."
    fewer = f"{saved:.0%} fewer" if round(saved, 2) > 0 else "no fewer"
    return f"To reach the final {label} of random labels takes {fewer} suggested ones."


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
        "Does it pay to label the pairs that the model asks for? The training labels of "
        f"{report.set_name(curves['experiment'].iloc[0])} are hidden and then revealed in rounds, and the "
        f"method is scored on the test concepts. {active_basis(report, curves)} "
        f"{_saving(curves, 'spearman', 'Spearman')} {_saving(curves, 'p', 'P')}"
    )
    terms = {
        "round": "Each round reveals more labels, and trains the method again.",
        "labels": "How many training labels have been revealed so far.",
    }
    for strategy, pairs in (
        (SUGGESTED, "those that the method is least sure of"),
        (RANDOM, "drawn at random"),
    ):
        text = f"The score when the pairs revealed are {pairs}."
        terms |= {f"{label}, {strategy}": text for label in ("Spearman", "P")}
    return Table("active-learning", "Active learning", note, pd.DataFrame(rows), terms)
