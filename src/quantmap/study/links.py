"""Snakemake hands paths to a cluster's shell in Python's quoting, not the shell's. An input whose
path would not survive that goes through a link with a plain name."""

import os
import re
from contextlib import suppress
from pathlib import Path

from quantmap.files.fingerprints import digest

LINKS = Path(".snakemake/links")


def survives_quoting(path: Path) -> bool:
    text = str(path)
    return not ("\\" in text or ("'" in text and set(text) & set('"$`')))


def plain_path(path: Path) -> Path:
    if survives_quoting(path):
        return path
    link = LINKS / (digest(str(path))[:12] + "-" + re.sub(r"[^\w.]", "_", path.name))
    LINKS.mkdir(parents=True, exist_ok=True)
    if not link.is_symlink():  # copying a study's folder may have made it a file
        link.unlink(missing_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(Path("..", "..", path))
    return link


def original_path(path: Path) -> Path:
    """The reverse of `plain_path`, so that keys and messages have the user's own name."""
    return Path(os.path.normpath(LINKS / path.readlink())) if path.parent == LINKS else path
