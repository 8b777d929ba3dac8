"""Train word2vec on the corpus, with one thread so that its seed fixes the result."""

from quantmap.study.jobs import running
from quantmap.vectors.word2vec import Word2Vec, train_word2vec

with running(snakemake) as job:
    seed = job.params.pop("seed")
    train_word2vec(job.input.scans, Word2Vec(**job.params), seed).save(job.out)
