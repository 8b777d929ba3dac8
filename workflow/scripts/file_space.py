"""Take the most frequent words, and those of the norms, from a file of vectors."""

from quantmap.study.jobs import running
from quantmap.vectors.files import read_vectors
from quantmap.vectors.word_vectors import words_for

with running(snakemake) as job:
    wanted = words_for(job.params["concepts"], job.params["features"])
    read_vectors(job.input.files[0], job.params["vocabulary"], wanted).save(job.out)
