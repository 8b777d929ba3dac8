"""Fit a method, such as PLSR, on each split's training concepts, and predict its test concepts."""

from quantmap.evaluation.splits import parse_trials
from quantmap.evaluation.trials import Trials
from quantmap.mapping.method import find_method
from quantmap.norms.experiments import Experiments
from quantmap.study.jobs import running

with running(snakemake) as job:
    method, trials = find_method(str(job.input.method)), parse_trials(job.wildcards.splits)
    external = Experiments.load(job.input.external[0]).merged if job.input.external else None
    Trials.of(job).run(method, trials, job.params["animal_features"], external, job.out)
