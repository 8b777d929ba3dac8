"""All that a report is made from, and how its figures are written."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from quantmap.core.settings import Settings
from quantmap.evaluation.results import Results
from quantmap.evaluation.runs import BASELINE, NO_VECTORS, PAPER_METHOD, Run
from quantmap.language.lookup import Match
from quantmap.norms.experiments import Experiments

ABSENT, NOT_RUN = "–", "not run"
_METHODS = {
    "plsr": "PLSR",
    "feature_mode": "most common label",
    "feature_mean": "feature mean",
    "feature_best": "best-scoring label",
    "feature_mean_by_set": "feature mean by kind of set",
    "plsr_imputed": "PLSR with feature means for gaps",
    "nearest": "nearest neighbour",
    "plsr_shuffled": "shuffled PLSR",
}


_NO_VECTOR_METHODS = (BASELINE, "feature_mode", "feature_best", "feature_mean_by_set")


class About(Settings):
    study: str
    note: str
    spaces: list[str]
    best_space: str
    methods: list[str]
    lacks_corpus: bool
    animal_features: list[str]
    example_concepts: list[str]
    example_pairs: list[tuple[str, str]]
    compare_with_paper: bool
    also_seen_features_only: bool


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    note: str
    cells: pd.DataFrame
    has_gold_rows: bool = False  # and so must not be committed
    is_sortable: bool = False  # on the page, where it can also be filtered

    @property
    def path(self) -> str:
        """Within the report's folder. Git ignores details/."""
        return f"{'details' if self.has_gold_rows else 'tables'}/{self.name}.tsv"


@dataclass(frozen=True)
class Report:
    about: About
    results: Results
    matches: dict[str, dict[str, Match]]
    covered: list[str]
    men: dict[str, dict[str, Any]]
    curves: pd.DataFrame | None
    notes: list[str]
    provenance: dict[str, Any]
    types: dict[str, str]  # of features
    saved_model: dict[str, dict[str, Any]]  # what `evaluate` says of it, by set of norms

    @property
    def experiments(self) -> Experiments:
        return self.results.experiments

    @property
    def word_spaces(self) -> list[str]:
        """Those in which the paper's method and every baseline were run."""
        return list(self.matches) or self.about.spaces

    @property
    def splits(self) -> int:
        return len(self.results.values(self.model(self.experiments.first), "test_pairs"))

    def model(self, experiment: str) -> Run:
        """The study's first method, with all the vectors that there are."""
        return self.run(experiment, self.about.best_space, self.about.methods[0])

    def plsr(self, experiment: str) -> Run:
        """The paper's method, on counts if there are any."""
        return Run(experiment, self.word_spaces[0], PAPER_METHOD)

    def baseline(self, experiment: str, method: str = BASELINE) -> Run:
        return Run(experiment, NO_VECTORS, method)

    def run(self, experiment: str, space: str, method: str) -> Run:
        """Allows for methods that use no space."""
        run = Run(experiment, space, method)
        return (
            run
            if len(self.results.values(run, "test_pairs"))
            else self.baseline(experiment, method)
        )

    def strongest_baseline(self, experiment: str, measure: str = "spearman") -> Run:
        """Of all that were run with no vectors, the study's own method among them."""
        runs = [self.baseline(experiment, m) for m in (*_NO_VECTOR_METHODS, self.about.methods[0])]
        sign = -1 if measure in ("calibration_error", "false_affirmed") else 1
        means = pd.Series([sign * self.results.values(run, measure).mean() for run in runs])
        return runs[int(means.fillna(-np.inf).argmax())]

    def cell(self, run: Run, measure: str, kind: str = "split", fraction: float = 1.0) -> str:
        return mean_and_sd(self.results.values(run, measure, kind, fraction))

    def set_name(self, experiment: str) -> str:
        sets = self.experiments.sets
        name = experiment if experiment in sets else "+".join(sets)
        name = name.upper() if self.about.compare_with_paper else name
        return name + " (model-labelled)" * self.experiments[experiment].model_labelled


def mean_and_sd(values: pd.Series, digits: int = 3) -> str:
    """The mean, with the standard deviation where there are several values."""
    if values.empty:
        return ABSENT
    deviation = f" ± {values.std():.{digits}f}" if len(values) > 1 else ""
    return f"{values.mean():.{digits}f}{deviation}"


def over_splits(count: int, of: int) -> str:
    """What a curve rests on, for its caption."""
    if count == of > 1:
        return f"Mean and standard deviation over all {count} splits."
    basis = (
        f"Mean and standard deviation over the first {count} splits" if count > 1 else "One split"
    )
    return basis + (f" of {of}, so it can differ from the headline." if count < of else " only.")


def method_name(method: str) -> str:
    return _METHODS.get(method, method)


def run_name(run: Run) -> str:
    return f"{method_name(run.method)}, {'no vectors' if run.space == NO_VECTORS else run.space}"
