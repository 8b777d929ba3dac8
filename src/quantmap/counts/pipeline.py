"""From corpus files to a stored count matrix in one call."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from quantmap.corpus.formats import CorpusFile, check_distinct
from quantmap.corpus.scan import scan
from quantmap.corpus.tally import read_tally
from quantmap.counts.cooccurrence import count_pairs
from quantmap.counts.settings import Counting
from quantmap.counts.vocabulary import choose_vocabulary
from quantmap.files import storage


def count_files(
    files: Sequence[CorpusFile],
    out: Path,
    settings: Counting,
    concepts: Sequence[str] = (),
    cores: int = 1,
) -> list[str]:
    """Count into `out`, with `concepts` as targets whatever their rank. Returns a summary."""
    storage.check_replaceable(out, "counts")
    check_distinct(files)
    out.parent.mkdir(parents=True, exist_ok=True)
    # Beside the result, since the system's temporary folder is often small or held in memory.
    with tempfile.TemporaryDirectory(prefix=".scan-", dir=out.parent) as scratch:
        folder = Path(scratch) / "scan"
        scan(files, folder, settings.proper_nouns, cores)
        vocabulary = choose_vocabulary([folder], settings.targets, settings.contexts, concepts)
        count_pairs([folder], vocabulary, out, settings.window, cores)
        return [*read_tally(folder).summary(), *vocabulary.summary(concepts)]
