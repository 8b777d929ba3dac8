"""Reading a file that may be compressed with gzip, bzip2, xz or zstd."""

import bz2
import io
import lzma
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from backports.zstd import ZstdError
from isal.igzip_lib import IsalError
from xopen import xopen

from quantmap.core.errors import QuantmapError
from quantmap.files import bzip2
from quantmap.files.lfs import check_fetched

# What the decompressors raise on a damaged archive.
_DAMAGE: Any = (EOFError, OSError, RuntimeError, ValueError, lzma.LZMAError, ZstdError, IsalError)
_OTHER_MAGIC = b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"
SEARCHED_BYTES = 4 << 20  # for the start of a bzip2 stream


@contextmanager
def open_bytes(
    path: Path, cores: int = 1, start: int = 0, stop: int | None = None
) -> Iterator[IO[bytes]]:
    """The decompressed bytes of `path`, to be read to their end. Damage is an error that says where.

    `start` and `stop` choose a piece of it, and come from `piece_edges`.
    """
    if not path.is_file():
        raise QuantmapError(f"{path}: no such file")
    check_fetched(path)
    with path.open("rb") as file, ExitStack() as stack:
        is_bzip2, packed = file.peek().startswith(bzip2.MAGIC), cast(IO[bytes], file)
        if start or stop is not None:
            packed = io.BufferedReader(
                _Piece(file, start, path.stat().st_size if stop is None else stop)
            )
        reader = _Reader(path, packed)
        with reader.damage_named():
            if is_bzip2:
                reader.stream = stack.enter_context(bzip2.open_bzip2(packed, cores))
            elif packed is file:
                reader.stream = stack.enter_context(xopen(file, "rb", threads=0))
        yield (stream := io.BufferedReader(reader))
        with reader.damage_named():
            # Python's lzma stops in silence at a later stream with a bad header.
            if stream.read(1) or (not is_bzip2 and packed.read(1)):
                raise EOFError("what follows is not in the same format")
            stack.close()


def piece_edges(path: Path, plain_bytes: int, packed_bytes: int) -> list[int]:
    """Where a large file can be opened anew, about this far apart: anywhere in a plain one, and at
    the start of a stream in bzip2. The first is 0."""
    size, edges = path.stat().st_size, [0]
    with path.open("rb") as file:
        if (head := file.read(8)).startswith(_OTHER_MAGIC):
            return edges
        if not head.startswith(bzip2.MAGIC):
            return list(range(0, max(1, size - plain_bytes // 2), plain_bytes))
        while edges[-1] + 1.5 * packed_bytes < size:
            near = file.seek(edges[-1] + packed_bytes)
            if not (found := bzip2.STREAM_START.search(file.read(SEARCHED_BYTES))):
                break
            edges.append(near + found.start())
    return edges


@contextmanager
def open_start(path: Path, start: int) -> Iterator[IO[bytes]]:
    """The text from one of `piece_edges` on, of which only a little need be read."""
    with path.open("rb") as file:
        is_bzip2 = file.peek().startswith(bzip2.MAGIC)
        file.seek(start)
        yield io.BufferedReader(_Reader(path, bz2.BZ2File(file) if is_bzip2 else file))


class _Reader(io.RawIOBase):
    """Tells a decompressor's errors from those of whatever reads its text."""

    def __init__(self, path: Path, stream: Any) -> None:
        self.path, self.stream, self.position = path, stream, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.position

    def readinto(self, buffer: Any) -> int:
        with self.damage_named():
            self.position += (size := self.stream.readinto(buffer))
        return int(size)

    @contextmanager
    def damage_named(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise QuantmapError(
                f"{self.path}: unreadable after {self.position:,} bytes of text ({str(error).strip()}). "
                "The archive is probably truncated or damaged: fetch it again"
            ) from error


class _Piece(io.RawIOBase):
    def __init__(self, file: IO[bytes], start: int, stop: int) -> None:
        self.file, self.start, self.stop = file, start, stop
        file.seek(start)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return (
            self.file.seek(offset + (self.start, self.file.tell(), self.stop)[whence]) - self.start
        )

    def readinto(self, buffer: Any) -> int:
        room = max(0, self.stop - self.file.tell())
        return int(cast(Any, self.file).readinto(memoryview(buffer)[:room]))
