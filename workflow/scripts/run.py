"""Run one planned job."""

from quantmap.study.jobs import run_logged

run_logged(snakemake.params.order, snakemake.threads, snakemake.log[0])
