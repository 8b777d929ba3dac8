"""Read one shard of a corpus, and keep each sentence's content words."""

from quantmap.corpus.formats import CorpusFile
from quantmap.corpus.scan import scan
from quantmap.corpus.tally import read_tally
from quantmap.study.jobs import running

with running(snakemake) as job:
    files = [CorpusFile(f, job.params["format"], job.params["encoding"]) for f in job.input.files]
    scan(files, job.out, job.params["proper_nouns"], snakemake.threads)
    job.log.info("; ".join(read_tally(job.out).summary()))
