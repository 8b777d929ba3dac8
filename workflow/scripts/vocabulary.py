"""Choose the matrix's rows (targets) and columns (contexts) by frequency."""

from quantmap.counts.vocabulary import choose_vocabulary
from quantmap.files import storage
from quantmap.study.jobs import running

with running(snakemake) as job:
    vocabulary = choose_vocabulary(job.input.scans, **job.params)
    with storage.writing(job.out, "vocabulary") as draft:
        vocabulary.save(draft.path)
    job.log.info("; ".join(vocabulary.summary(job.params["concepts"])))
