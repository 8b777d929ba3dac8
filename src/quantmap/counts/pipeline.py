"""From corpus files to a stored count matrix in one call."""

from collections.abc import Sequence
from pathlib import Path

from quantmap.corpus.formats import CorpusFile, check_distinct
from quantmap.corpus.scan import scan
from quantmap.corpus.tally import read_tally
from quantmap.counts.cooccurrence import count_pairs
from quantmap.counts.settings import Counting
from quantmap.counts.vocabulary import choose_vocabulary
from quantmap.files import storage
from quantmap.files.replacing import workspace


def count_files(
    files: Sequence[CorpusFile],
    out: Path,
    settings: Counting,
    concepts: Sequence[str] = (),
    cores: int = 1,
    force: bool = False,
) -> list[str]:
    """Count into `out`, with `concepts` as targets whatever their rank. Returns a summary."""
    storage.check_replaceable(out, "counts", force)
    check_distinct(files)
    with workspace(out.resolve()) as scratch:
        folder = scratch / "scan"
        scan(files, folder, settings.proper_nouns, cores)
        vocabulary = choose_vocabulary([folder], settings.targets, settings.contexts, concepts)
        count_pairs([folder], vocabulary, out, settings.window, cores, force)
        return [*read_tally(folder).summary(), *vocabulary.summary(concepts)]
