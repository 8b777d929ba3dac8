"""Take the most frequent words, and those of the norms, from a file of vectors."""

from quantmap.study.jobs import running
from quantmap.vectors.files import read_arrays, read_vectors
from quantmap.vectors.word_vectors import words_for

with running(snakemake) as job:
    wanted = words_for(job.params["concepts"], job.params["features"])
    files, first = job.input.files, job.params["vocabulary"]
    space = read_arrays(*files) if len(files) > 1 else read_vectors(files[0], first, wanted)
    space.save(job.out)
