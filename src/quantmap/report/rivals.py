"""Which baseline is the strongest. That depends on the measure, so each is asked for by measure."""

import pandas as pd

from quantmap.evaluation.runs import BASELINE, PAPER_METHOD, Run
from quantmap.report.context import ABSENT, Report, method_name, run_name

SIMPLE = (BASELINE, "feature_mode", "feature_best", "feature_mean_by_set")
_WITH_VECTORS = (PAPER_METHOD, "nearest", "plsr_imputed", "plsr_shuffled")
_LOWER_IS_BETTER = ("calibration_error", "false_affirmed")


def without_vectors(report: Report, experiment: str) -> list[Run]:
    """The simple baselines, and the study's own method if it can do without vectors."""
    methods = dict.fromkeys([*SIMPLE, report.about.methods[0]])
    return _made(report, [report.baseline(experiment, method) for method in methods])


def baselines(report: Report, experiment: str) -> list[Run]:
    """All that the study's method has to beat, the simplest first. Each was run on every split."""
    spaces = dict.fromkeys([*report.word_spaces, report.about.best_space])
    methods = [method for method in _WITH_VECTORS if method != report.about.methods[0]]
    runs = [Run(experiment, space, method) for space in spaces for method in methods]
    return without_vectors(report, experiment) + _made(report, runs)


def _made(report: Report, runs: list[Run]) -> list[Run]:
    others = (run for run in runs if run != report.model(run.experiment))
    return [run for run in others if len(report.results.values(run, "test_pairs"))]


def strongest(report: Report, runs: list[Run], measure: str = "spearman") -> Run:
    """The first wins a tie, and stands in where none has a score."""
    sign = -1 if measure in _LOWER_IS_BETTER else 1
    means = pd.Series([sign * report.results.values(run, measure).mean() for run in runs])
    return runs[int(means.round(9).fillna(float("-inf")).argmax())]


def best_baseline(report: Report, experiment: str, measure: str = "spearman") -> Run:
    return strongest(report, baselines(report, experiment), measure)


def best_without_vectors(report: Report, experiment: str, measure: str = "spearman") -> Run:
    return strongest(report, without_vectors(report, experiment), measure)


def baseline_cell(report: Report, experiment: str, measure: str) -> str:
    run = best_baseline(report, experiment, measure)
    return named(report.cell(run, measure), run_name(run))


def no_vectors_cell(report: Report, experiment: str, measure: str) -> str:
    run = best_without_vectors(report, experiment, measure)
    return named(report.cell(run, measure), method_name(run.method))


def named(score: str, name: str) -> str:
    return score if score == ABSENT else f"{score} ({name})"
