"""Ask the built-in model about each of the norms' concepts and features."""

from quantmap.ask.covariates import answers_as_covariates
from quantmap.study.jobs import running

with running(snakemake) as job:
    answers_as_covariates(**job.params).save(job.out)
