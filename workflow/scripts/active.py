"""Simulate active learning on one split."""

from quantmap.evaluation.simulation import simulate
from quantmap.evaluation.splits import Trial
from quantmap.evaluation.trials import Trials
from quantmap.files import storage
from quantmap.mapping.method import find_method
from quantmap.study.jobs import running

with running(snakemake) as job:
    number, trials = int(job.wildcards.split), Trials.of(job)
    split = trials.split(trials.everything, Trial("split", number), [])
    curves = simulate(find_method(str(job.input.method)), *split)
    with storage.writing(job.out, "simulation") as draft:
        curves = curves.assign(experiment=job.wildcards.experiment, number=number)
        curves.to_parquet(draft.path / "curves.parquet")
