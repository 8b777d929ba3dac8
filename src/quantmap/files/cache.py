"""The user's cache folder, and what it remembers of the results that quantmap wrote."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

CACHE = "QUANTMAP_CACHE"


def cache_folder() -> Path:
    """For downloads and what is built from them, outside any study."""
    if named := os.environ.get(CACHE):
        return Path(named)
    from platformdirs import user_cache_path

    return user_cache_path("quantmap")


def remember_result(path: Path, command: str) -> None:
    """Where the cache cannot be written, the file simply counts as the user's own."""
    with suppress(OSError):
        (receipt := _receipt(path, command)).parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()


def is_unchanged_result(path: Path, command: str) -> bool:
    """Only the very bytes that the command wrote: a colour or a comment is a person's work too."""
    with suppress(OSError):
        return _receipt(path, command).exists()
    return False


def _receipt(path: Path, command: str) -> Path:
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    return cache_folder() / "results" / f"{command}-{checksum[:32]}"
