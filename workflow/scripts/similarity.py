"""Score one space against people's ratings of relatedness."""

from quantmap.evaluation.similarity import score_men
from quantmap.files import storage
from quantmap.study.jobs import running
from quantmap.vectors.sources import open_source

with running(snakemake) as job:
    source = open_source(job.params["encoder"] or job.input.source[0])
    with storage.writing(job.out, "similarity") as draft:
        draft.facts["men"] = score_men(source, job.input.ratings)
