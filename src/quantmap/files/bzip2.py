"""Unpacking bzip2 on several cores, with indexed_bzip2 and the checks that it lacks."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

MAGIC = b"BZh"
STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
_BLOCK, _END, _MASK = 0x314159265359, 0x177245385090, 0xFFFFFFFF
_EMPTY_STREAM = re.compile(rb"BZh[1-9]\x17\x72\x45\x38\x50\x90\0{4}")


@contextmanager
def open_bzip2(packed: IO[bytes], cores: int) -> Iterator[IO[bytes]]:
    """To be read to its end. Some damage is only found on closing."""
    import indexed_bzip2

    size = packed.seek(0, 2)
    packed.seek(0)
    with indexed_bzip2.open(packed, parallelization=cores) as stream:
        yield stream
        offsets = stream.block_offsets()
    _check_streams(packed, offsets, size)


def _check_streams(packed: IO[bytes], offsets: Iterable[int], size: int) -> None:
    """The decoder passes over a block or a stream whose header is damaged. So the blocks that it
    read, at these bits, must add up to each stream's checksum, and the streams to the file."""

    def read(start: int, count: int) -> bytes:
        packed.seek(start)
        return packed.read(count)

    def past_empty_streams(start: int) -> int:
        while _EMPTY_STREAM.match(read(start, 14)):
            start += 14
        return start

    start, total, is_open = past_empty_streams(0), 0, False
    for offset in sorted(offsets):
        bits = int.from_bytes(read(offset // 8, 11).ljust(11)) >> 8 - offset % 8
        mark, checksum = bits >> 32 & (1 << 48) - 1, bits & _MASK
        if mark == _BLOCK:
            if not is_open and (
                offset != 8 * start + 32 or not STREAM_START.match(read(start, 10))
            ):
                break
            total, is_open = (total << 1 & _MASK | total >> 31) ^ checksum, True
        elif mark == _END and is_open:
            if checksum != total:
                break
            start, total, is_open = past_empty_streams((offset + 87) // 8), 0, False
    if start != size:
        raise EOFError(f"the bzip2 stream at byte {start:,} is not whole")
