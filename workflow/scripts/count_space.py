"""Scale U by a power of the singular values, which gives the space `cooc`."""

from quantmap.study.jobs import running
from quantmap.vectors.reduction import Factors

with running(snakemake) as job:
    Factors.load(job.input.factors).space(job.params["exponent"]).save(job.out)
