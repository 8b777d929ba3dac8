"""Reading a file that may be compressed with gzip, bzip2, xz or zstd."""

import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from backports.zstd import ZstdError
from isal.igzip_lib import IsalError
from xopen import xopen

from quantmap.errors import QuantmapError

# What the decompressors raise on a damaged archive.
_DAMAGE: Any = (EOFError, OSError, lzma.LZMAError, ZstdError, IsalError)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The decompressed bytes of `path`. A damaged archive becomes an error that says where."""
    if not path.is_file():
        raise QuantmapError(f"{path}: no such file")
    # In this process and in order. A parallel bzip2 reader can pass over a damaged block unseen.
    with xopen(path, "rb", threads=0) as stream:
        try:
            yield stream
        except _DAMAGE as error:
            raise QuantmapError(
                f"{path}: unreadable after {stream.tell():,} bytes of text ({error}). "
                "The archive is probably truncated or damaged: fetch it again"
            ) from error
