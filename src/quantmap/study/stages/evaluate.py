"""Run a batch of trials of one method on one set of spaces."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from quantmap import storage
from quantmap.evaluation.held_out import hold_out
from quantmap.evaluation.splits import Trial
from quantmap.mapping.method import find_method
from quantmap.norms.experiments import Experiments
from quantmap.study.trials import Setup, find_animals


def run(
    out: Path,
    setup: Setup,
    method: str,
    trials: list[tuple[str, Trial]],
    animal_features: list[str],
    external: tuple[str, Path] | None,
) -> None:
    """`external` names an experiment, and other norms to put its test concepts' pairs to."""
    kind, animals = find_method(method), find_animals(setup.experiments.merged, animal_features)
    trainings = {name: setup.training(name) for name in dict(trials)}
    others = {external[0]: Experiments.load(external[1]).merged} if external else {}
    tables = defaultdict(list)
    for experiment, trial in trials:
        if split := setup.split(experiment, trainings[experiment], trial, animals):
            for name, table in hold_out(kind, *split, others.get(experiment)).items():
                tables[name].append(table.assign(experiment=experiment, **trial._asdict()))
    with storage.writing(out, "evaluation") as draft:
        for name, parts in tables.items():
            pd.concat(parts, ignore_index=True).to_parquet(draft.path / f"{name}.parquet")
