"""Weight the counts by positive pointwise mutual information."""

from quantmap.counts.matrix import Counts
from quantmap.study.jobs import running
from quantmap.vectors.ppmi import Weighting
from quantmap.vectors.weighted import save_ppmi

with running(snakemake) as job:
    save_ppmi(Counts.load(job.input.counts), Weighting(**job.params), job.out)
