"""Reading norms that are named outside a study: paths, and pinned or built-in sets."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from quantmap.core.errors import QuantmapError
from quantmap.datasets.sources import cache_folder, locate, pinned_maximum
from quantmap.norms.gold import Gold
from quantmap.norms.merging import DEFAULT_ALIGNMENT, read_experiments
from quantmap.norms.norms import Norms
from quantmap.norms.reading import NormFile

File = str | os.PathLike[str]
log = logging.getLogger(__name__)


def find_file(reference: File) -> Path:
    if str(reference).startswith(("pinned:", "builtin:")):
        return locate(str(reference), "the file", folder=cache_folder() / "downloads")
    return Path(reference)


def read_merged(
    files: Sequence[File],
    gold: Gold | None = None,
    maximum: float | None = None,
    alignment: File | None = None,
    encoding: str = "utf-8",
) -> Norms:
    """Logs what was dropped or had to be decided."""
    if not files:
        raise QuantmapError("name at least one file of norms")
    sets = {
        str(file): NormFile(find_file(file), pinned_maximum(str(file)) or maximum, encoding)
        for file in files
    }
    norms = read_experiments(sets, gold or Gold(), Path(alignment or DEFAULT_ALIGNMENT)).merged
    for note in norms.notes():
        log.warning(note)
    return norms
