"""Reading a file that may be compressed with gzip, bzip2, xz or zstd."""

import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import indexed_bzip2
from backports.zstd import ZstdError
from isal.igzip_lib import IsalError
from xopen import xopen

from quantmap.errors import QuantmapError

# What the decompressors raise on a damaged archive.
_DAMAGE = (EOFError, OSError, lzma.LZMAError, ZstdError, IsalError, RuntimeError)
_PARALLEL_BYTES = 1 << 20


@contextmanager
def open_bytes(path: Path, cores: int = 1) -> Iterator[IO[bytes]]:
    """The decompressed bytes of `path`. A damaged archive becomes an error that says where."""
    if not path.is_file():
        raise QuantmapError(f"{path}: no such file")
    with _open(path, cores) as stream:
        try:
            yield stream
        except _DAMAGE as error:
            raise QuantmapError(
                f"{path}: unreadable after {stream.tell():,} bytes of text ({error}). "
                "The archive is probably truncated or damaged: fetch it again"
            ) from error


def _open(path: Path, cores: int) -> IO[bytes]:
    # bzip2 alone is slower to decompress than the text is to parse, and can be done in parallel.
    if cores > 1 and path.suffix == ".bz2" and path.stat().st_size > _PARALLEL_BYTES:
        return cast(IO[bytes], indexed_bzip2.open(str(path), parallelization=cores))
    return cast(IO[bytes], xopen(path, "rb", threads=0))
