"""Take the most frequent words, and those of the norms, from a file of vectors."""

from quantmap.study.jobs import running
from quantmap.vectors.arrays import read_arrays
from quantmap.vectors.cut import cut_space
from quantmap.vectors.files import read_vectors
from quantmap.vectors.word_vectors import words_for

with running(snakemake) as job:
    wanted = words_for(job.params["concepts"], job.params["features"])
    files, first = job.input.files, job.params["vocabulary"]
    if len(files) > 1:
        cut_space(read_arrays(*files), first, wanted, files[0]).save(job.out)
    else:
        read_vectors(files[0], first, wanted).save(job.out)
