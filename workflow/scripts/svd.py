"""Factorise the PPMI matrix, and keep U and the singular values."""

from quantmap.study.jobs import running
from quantmap.vectors.reduction import Factors
from quantmap.vectors.weighted import Weighted

with running(snakemake) as job:
    matrix = Weighted.load(job.input.matrix)
    Factors.of(matrix.row_blocks, matrix.vocabulary, job.params["dimensions"]).save(job.out)
