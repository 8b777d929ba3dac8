"""Read one shard of a corpus, and keep each sentence's content words."""

from quantmap.corpus.formats import CorpusFile
from quantmap.corpus.scan import scan
from quantmap.corpus.tally import read_tally
from quantmap.study.jobs import running

with running(snakemake) as job:
    about = job.params["format"], job.params["encoding"], job.params["is_encoding_assumed"]
    files = [CorpusFile(path, *about, *job.params["piece"]) for path in job.input.files]
    scan(files, job.out, job.params["proper_nouns"], snakemake.threads)
    job.log.info("; ".join(read_tally(job.out).summary()))
