"""Reading a file that may be compressed with gzip, bzip2, xz or zstd."""

import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from backports.zstd import ZstdError
from isal.igzip_lib import IsalError
from xopen import xopen

from quantmap.core.errors import QuantmapError
from quantmap.files.lfs import check_fetched

# What the decompressors raise on a damaged archive.
_DAMAGE: Any = (EOFError, OSError, lzma.LZMAError, ZstdError, IsalError)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The decompressed bytes of `path`, to be read to their end. Damage is an error that says where."""
    if not path.is_file():
        raise QuantmapError(f"{path}: no such file")
    check_fetched(path)
    # On one core: the parallel bzip2 reader, indexed_bzip2, passes over a damaged block in silence.
    with path.open("rb") as packed, xopen(packed, "rb", threads=0) as stream:
        try:
            yield stream
            # Python's bz2 and lzma stop in silence at a later stream with a bad header.
            if stream.read(1) or packed.read(1):
                raise EOFError("what follows is not in the same format")
        except _DAMAGE as error:
            raise QuantmapError(
                f"{path}: unreadable after {stream.tell():,} bytes of text ({error}). "
                "The archive is probably truncated or damaged: fetch it again"
            ) from error
