"""Simulate active learning on one split."""

from pathlib import Path

from quantmap import storage
from quantmap.evaluation.simulation import simulate
from quantmap.evaluation.splits import Trial
from quantmap.mapping.method import find_method
from quantmap.study.trials import Setup


def run(out: Path, setup: Setup, method: str, experiment: str, number: int) -> None:
    split = setup.split(experiment, setup.training(experiment), Trial("split", number), [])
    assert split
    curves = simulate(find_method(method), *split).assign(experiment=experiment, number=number)
    with storage.writing(out, "simulation") as draft:
        curves.to_parquet(draft.path / "curves.parquet")
