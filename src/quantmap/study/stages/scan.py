"""Read one shard of a corpus."""

import logging
from pathlib import Path

from quantmap.corpus.formats import CorpusFile
from quantmap.corpus.scan import scan
from quantmap.corpus.tally import read_tally


def run(
    out: Path, files: list[Path], format: str, encoding: str, proper_nouns: bool, cores: int
) -> None:
    scan([CorpusFile(path, format, encoding) for path in files], out, proper_nouns, cores)
    logging.getLogger(__name__).info("; ".join(read_tally(out).summary()))
