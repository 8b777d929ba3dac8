"""Count how often each target and each context occur together."""

from quantmap.counts.cooccurrence import count_pairs
from quantmap.counts.vocabulary import Vocabulary
from quantmap.study.jobs import running

with running(snakemake) as job:
    vocabulary = Vocabulary.load(job.input.vocabulary)
    count_pairs(job.input.scans, vocabulary, job.out, job.params["window"], snakemake.threads)
