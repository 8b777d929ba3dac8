"""Which kinds of property each space holds: held-out scores by type of feature."""

import pandas as pd

from quantmap.evaluation.measures import spearman_within
from quantmap.evaluation.runs import Run
from quantmap.report.context import Report, Table, mean_and_sd, run_name


def scores_by_type(report: Report) -> dict[Run, pd.DataFrame]:
    """For the study's method in each space and in none: Spearman, splits x types."""
    first, method, found = report.experiments.first, report.about.methods[0], {}
    runs = [report.run(first, space, method) for space in report.about.spaces]
    for run in dict.fromkeys([report.strongest_baseline(first), *runs]):
        pairs = report.results.of(report.results.pairs, run)
        splits = pairs.assign(type=pairs["feature"].map(report.types)).groupby("number")
        found[run] = pd.DataFrame({n: spearman_within(split, "type") for n, split in splits}).T
    return found


def feature_types(report: Report) -> Table:
    norms = report.experiments[report.experiments.first]
    sizes = norms.pairs["feature"].map(report.types).value_counts()
    table = pd.DataFrame({"type": sizes.index, "pairs": sizes.to_numpy()})
    for run, scores in scores_by_type(report).items() if len(sizes) else ():
        scores = scores.reindex(columns=sizes.index)
        table[run_name(run)] = [mean_and_sd(scores[kind].dropna()) for kind in sizes.index]
    note = (
        f"Spearman over the held-out pairs of each type in {report.set_name(report.experiments.first)}. "
        f"What a space holds is its gain over no vectors. {len(norms) - sizes.sum():,} pairs have no type."
    )
    return Table(
        "feature-types", "Which kinds of property each space holds", note, table, is_sortable=True
    )
