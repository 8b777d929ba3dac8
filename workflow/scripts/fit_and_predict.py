"""Fit methods on each trial's training concepts, and predict its test concepts."""

from quantmap.evaluation.trials import Trials
from quantmap.norms.experiments import Experiments
from quantmap.study.jobs import running

with running(snakemake) as job:
    external = Experiments.load(job.input.external[0]).merged if job.input.external else None
    runs = job.params["runs"], job.input.methods, job.params["trials"]
    Trials.of(job).run(*runs, job.params.get("animal_features", []), external, job.out)
