"""Reading norms that are named outside a study: paths, and pinned or built-in sets."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from quantmap.core.errors import QuantmapError, wrong_type
from quantmap.datasets.sources import downloads_folder, locate, pinned_maximum
from quantmap.norms.gold import Gold
from quantmap.norms.layout import Layout
from quantmap.norms.merging import DEFAULT_ALIGNMENT, read_experiments
from quantmap.norms.norms import Norms
from quantmap.norms.reading import NormFile

File = str | os.PathLike[str]
log = logging.getLogger(__name__)


def find_file(reference: File) -> Path:
    if str(reference).startswith(("pinned:", "builtin:")):
        return locate(str(reference), "the file", folder=downloads_folder())
    return Path(reference)


def read_merged(
    files: Sequence[Any],
    gold: Gold | None = None,
    alignment: File | None = None,
    general: Mapping[str, Any] | None = None,
) -> Norms:
    """Each of `files` is a file, a DataFrame, or a dict with one under `file` and its own layout.

    Logs what was dropped or had to be decided.
    """
    if not files:
        raise QuantmapError("name at least one file of norms")
    sets = {}
    for number, given in enumerate(files, 1):
        own = dict(given) if isinstance(given, Mapping) and "file" in given else {"file": given}
        name, source = f"DataFrame {number}", own.pop("file")
        if isinstance(source, str | os.PathLike):
            name, source = str(source), find_file(source)
        elif not hasattr(source, "iloc"):
            raise wrong_type(
                "norms", source, "a file, a DataFrame, or a dict with one under 'file'"
            )
        if maximum := pinned_maximum(name):
            own.setdefault("maximum", maximum)
        layout = Layout.checked(**{**(general or {}), **own})
        name += f" ({layout.sheet or number})" * (name in sets)
        sets[name] = NormFile(source, layout, len(files) > 1 and "maximum" not in own)
    norms = read_experiments(sets, gold or Gold(), Path(alignment or DEFAULT_ALIGNMENT)).merged
    for note in norms.notes():
        log.warning(note)
    return norms
