"""How much one run gains over another, with a paired interval."""

from typing import NamedTuple

import pandas as pd

from quantmap.evaluation.intervals import interval, resampled_spearman
from quantmap.evaluation.runs import PAPER_METHOD, Run
from quantmap.report.context import Report


class Gain(NamedTuple):
    """In Spearman, on the splits that both runs were made on."""

    ours: pd.Series
    theirs: pd.Series
    low: float
    high: float

    @property
    def value(self) -> float:
        return float((self.ours - self.theirs).mean())

    def cell(self) -> str:
        return f"{self.value:+.3f} [{self.low:+.3f}, {self.high:+.3f}]"

    def verdict(self) -> str:
        if self.low > 0:
            return "The gain is more than noise."
        if self.high < 0:
            return "The baseline is better, by more than noise."
        return "The difference could be noise."


def gain(report: Report, ours: Run, theirs: Run) -> Gain | None:
    results = report.results
    scores = [results.values(run, "spearman") for run in (ours, theirs)]
    shared = scores[0].index.intersection(scores[1].index)
    if shared.empty or ours == theirs:
        return None
    concepts = report.experiments[ours.experiment].about(report.covered).concepts
    tables = (results.of(results.pairs, run) for run in (ours, theirs))
    first, second = (resampled_spearman(t[t["number"].isin(shared)], concepts) for t in tables)
    return Gain(scores[0][shared], scores[1][shared], *interval(first - second))


def best_baseline(report: Report, experiment: str) -> Run:
    """The strongest of the runs with no vectors, the simple ones with vectors, and PLSR."""
    runs = [report.strongest_baseline(experiment)]
    for space in dict.fromkeys([*report.word_spaces, report.about.best_space]):
        runs += [Run(experiment, space, m) for m in (PAPER_METHOD, "nearest", "plsr_imputed")]
    runs = [run for run in runs if run.method != report.about.methods[0] or run == runs[0]]
    means = pd.Series([report.results.values(run, "spearman").mean() for run in runs])
    return runs[int(means.fillna(-2).argmax())]
