"""How much one run gains over another, with a paired interval."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from quantmap.evaluation.intervals import interval, resampled_spearman
from quantmap.evaluation.runs import Run
from quantmap.report.context import Report, once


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
        return f"{self.value:+z.3f} [{self.low:+z.3f}, {self.high:+z.3f}]"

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
    first, second = (_resampled(report, run, tuple(shared)) for run in (ours, theirs))
    return Gain(scores[0][shared], scores[1][shared], *interval(first - second))


@once
def _resampled(report: Report, run: Run, splits: tuple[int, ...]) -> np.ndarray:
    concepts = sorted(set(report.experiments[run.experiment].concepts) & set(report.covered))
    pairs = report.results.of(report.results.pairs, run)
    return resampled_spearman(pairs[pairs["number"].isin(splits)], concepts)
