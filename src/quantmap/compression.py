"""Reading a file that may be compressed with gzip, bzip2, xz or zstd."""

import lzma
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import indexed_bzip2
from backports.zstd import ZstdError
from isal.igzip_lib import IsalError
from xopen import xopen

from quantmap.errors import QuantmapError

# What the decompressors raise on a damaged archive.
_DAMAGE: Any = (EOFError, OSError, lzma.LZMAError, ZstdError, IsalError)
_PARALLEL_DAMAGE: Any = (EOFError, OSError, RuntimeError, ValueError)
PARALLEL_BYTES = 2 << 20  # a smaller archive is not worth its threads
_STREAM_END = 0x177245385090
_EMPTY_STREAMS = re.compile(rb"(?:BZh\d\x17rE8P\x90\0{4})*")


@contextmanager
def open_bytes(path: Path, cores: int = 1) -> Iterator[IO[bytes]]:
    """The decompressed bytes of `path`, to be read to their end. Damage is an error that says where."""
    if not path.is_file():
        raise QuantmapError(f"{path}: no such file")
    with path.open("rb") as packed:
        # bzip2 is the slowest by far, and the only one whose blocks can be found without an index.
        large = path.stat().st_size > PARALLEL_BYTES
        parallel = cores > 1 and large and packed.peek(3).startswith(b"BZh")
        opened: Any = (
            indexed_bzip2.open(str(path), cores) if parallel else xopen(packed, "rb", threads=0)
        )
        damage = _PARALLEL_DAMAGE if parallel else _DAMAGE
        with opened as stream:
            try:
                yield stream
                if parallel:
                    _check_blocks(packed, sorted(stream.block_offsets()))
                # Python's bz2 and lzma stop in silence at a later stream with a bad header.
                if stream.read(1) or (not parallel and packed.read(1)):
                    raise EOFError("what follows is not in the same format")
            except damage as error:
                raise QuantmapError(
                    f"{path}: unreadable after {stream.tell():,} bytes of text ({error}). "
                    "The archive is probably truncated or damaged: fetch it again"
                ) from error


def _check_blocks(packed: IO[bytes], offsets: list[int]) -> None:
    """Check that the blocks at these bit offsets make up each bzip2 stream's checksum.

    The parallel reader checks each block that it finds, but passes over one whose mark is damaged.
    """
    combined, end, size = 0, 0, packed.seek(0, 2)
    between = True  # streams, the last of which stopped at the byte `end`
    for offset in offsets:
        if offset == size * 8:
            break
        if between and _skips_text(packed, end, offset // 8 - 4):
            raise EOFError(f"the stream at byte {end:,} of the archive has a bad header")
        packed.seek(offset // 8)
        # A block, or a stream's end, opens with 48 bits of mark and 32 of checksum.
        bits = int.from_bytes(packed.read(11).ljust(11)) >> (8 - offset % 8)
        mark, checksum = divmod(bits % 2**80, 2**32)
        between = mark == _STREAM_END
        if not between:
            combined = ((combined << 1) % 2**32 | combined >> 31) ^ checksum
        elif checksum != combined:
            raise EOFError(f"a block is missing before byte {offset // 8:,} of the archive")
        else:
            combined, end = 0, (offset + 87) // 8
    if not between or _skips_text(packed, end, size):
        raise EOFError("the last stream is incomplete")


def _skips_text(packed: IO[bytes], start: int, stop: int) -> bool:
    packed.seek(start)
    return stop < start or not _EMPTY_STREAMS.fullmatch(packed.read(min(stop - start, 1 << 20)))
