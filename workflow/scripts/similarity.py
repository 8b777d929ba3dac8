"""Score one space against people's ratings of relatedness."""

from quantmap.evaluation.similarity import score_men
from quantmap.files import storage
from quantmap.model.sources import open_source
from quantmap.study.jobs import running

with running(snakemake) as job:
    source = open_source(job.params["embedder"] or job.input.source[0])
    with storage.writing(job.out, "similarity") as draft:
        draft.facts["men"] = score_men(source, job.input.ratings)
