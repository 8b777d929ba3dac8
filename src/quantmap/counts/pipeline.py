"""From corpus files to a stored count matrix in one call."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from quantmap import storage
from quantmap.corpus.formats import CorpusFile
from quantmap.corpus.scan import Tally, read_tally, scan
from quantmap.counts.cooccurrence import count_pairs
from quantmap.counts.settings import Counting
from quantmap.counts.vocabulary import Vocabulary, choose_vocabulary
from quantmap.errors import QuantmapError


def count_files(
    files: Sequence[CorpusFile],
    out: Path,
    settings: Counting,
    wanted: Iterable[str] = (),
    cores: int = 1,
) -> tuple[Tally, Vocabulary]:
    storage.check_replaceable(out, "counts")
    for path, times in Counter(file.path.resolve() for file in files).items():
        if times > 1:
            raise QuantmapError(f"{path} is named {times} times, and would be counted as often")
    out.parent.mkdir(parents=True, exist_ok=True)
    # Beside the result, since the system's temporary folder is often small or held in memory.
    with tempfile.TemporaryDirectory(prefix=".scan-", dir=out.parent) as scratch:
        folder = Path(scratch) / "scan"
        scan(files, folder, settings.proper_nouns, cores)
        vocabulary = choose_vocabulary([folder], settings.targets, settings.contexts, wanted)
        count_pairs([folder], vocabulary, out, settings.window, cores)
        return read_tally(folder), vocabulary
