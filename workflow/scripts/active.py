"""Simulate active learning."""

import pandas as pd

from quantmap.evaluation.simulation import simulate
from quantmap.evaluation.splits import Trial
from quantmap.evaluation.trials import Trials
from quantmap.files import storage
from quantmap.mapping.method import find_method
from quantmap.study.jobs import running

with running(snakemake) as job:
    trials, name, method = (
        Trials.of(job),
        job.wildcards.experiment,
        find_method(str(job.input.method)),
    )
    everything, parts = trials.everything(name, job.params["space"]), []
    for number in range(job.params["splits"]):
        curves = simulate(method, *trials.split(name, everything, Trial("split", number), []))
        parts.append(curves.assign(experiment=name, number=number))
    with storage.writing(job.out, "simulation") as draft:
        pd.concat(parts).to_parquet(draft.path / "curves.parquet")
