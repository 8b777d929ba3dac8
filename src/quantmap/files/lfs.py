"""Git LFS pointers: the three lines that a clone holds in place of a file it has not fetched."""

from pathlib import Path

from quantmap.core.errors import QuantmapError

POINTER_START = b"version https://git-lfs.github.com/spec/"


def check_fetched(path: Path) -> None:
    """Refuse a pointer. A missing file is left to its reader, and a pipe is left unread."""
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(POINTER_START)) == POINTER_START:
                raise QuantmapError(
                    f"{path} is a Git LFS pointer, not the file itself. Run `git lfs pull` in "
                    "its repository, or download the file itself"
                )
