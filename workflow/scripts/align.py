"""Give the sets the same names for the same things, and merge them."""

from quantmap.norms.experiments import Experiments
from quantmap.norms.merging import combine
from quantmap.study.jobs import running

with running(snakemake) as job:
    sets = {k: v for folder in job.input.sets for k, v in Experiments.load(folder).items()}
    experiments = combine(sets, job.input.alignment)
    experiments.save(job.out)
    for note in experiments.merged.notes():
        job.log.info(note)
