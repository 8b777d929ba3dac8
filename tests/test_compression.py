"""A damaged archive gives an error, never a part of its text."""

import bz2
import gzip
import lzma
import random
import re
from itertools import accumulate

import pytest
from backports import zstd

from quantmap import QuantmapError
from quantmap.files import compression

CHECKED_ZSTD = {zstd.CompressionParameter.checksum_flag: 1}
PACKERS = {
    "gz": gzip.compress,
    "bz2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
    "zst": lambda data: zstd.compress(data, options=CHECKED_ZSTD),
}
TEXT = random.Random(0).randbytes(200_000).hex().encode()
PIECES = [TEXT[:230_000], b"", TEXT[230_000:300_000], TEXT[300_000:]]


@pytest.fixture(params=[1, 2])
def read(tmp_path, request):
    def unpack(packed, suffix):
        (path := tmp_path / f"text.{suffix}").write_bytes(packed)
        with compression.open_bytes(path, request.param) as stream:
            return stream.read()

    return unpack


@pytest.mark.parametrize("suffix", PACKERS)
def test_damage_near_a_streams_edge_loses_no_text_in_silence(read, suffix):
    streams = [PACKERS[suffix](piece) for piece in PIECES]
    packed, errors = b"".join(streams), 0
    assert read(packed, suffix) == TEXT
    for edge in accumulate(map(len, streams[:-1])):
        for at in range(edge - 9, edge + 12, 3):
            try:
                found = read(packed[:at] + bytes([packed[at] ^ 16]) + packed[at + 1 :], suffix)
            except QuantmapError:
                errors += 1
            else:
                assert found == TEXT
    assert errors >= 12


def test_no_damaged_bzip2_block_is_passed_over(read):
    packed = PACKERS["bz2"](TEXT)
    bits, mark = f"{int.from_bytes(packed):0{8 * len(packed)}b}", f"{0x314159265359:048b}"
    marks = [found.start() // 8 for found in re.finditer(mark, bits)]
    assert len(marks) == 5
    for at in marks:
        for damaged in (packed[: at + 2] + b"xx" + packed[at + 4 :], packed[:at]):
            with pytest.raises(QuantmapError, match="truncated or damaged"):
                read(damaged, "bz2")


def test_a_bzip2_file_may_end_only_where_a_stream_does(read):
    streams = [PACKERS["bz2"](piece) for piece in PIECES]
    packed, edges = b"".join(streams), list(accumulate(map(len, streams)))
    for at in {edge + more for edge in edges for more in range(-12, 16)} - set(edges):
        with pytest.raises(QuantmapError, match="truncated or damaged"):
            read((packed + packed)[:at], "bz2")
