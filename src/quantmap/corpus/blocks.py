"""Cutting a corpus file into blocks of whole sentences, which can be parsed in any order."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from quantmap.compression import open_bytes
from quantmap.corpus.formats import FORMATS, CorpusFile, check_format
from quantmap.errors import QuantmapError

BLOCK_BYTES = 8 << 20
LONGEST_STRETCH = 32 << 20
END = ""  # the word that closes a sentence


@dataclass(frozen=True)
class Block:
    file: CorpusFile
    line: int  # of its first byte, from 1
    data: bytes

    def place(self, offset: int = 0) -> str:
        return self.place_of_line(self.data.count(b"\n", 0, offset))

    def place_of_line(self, line: int) -> str:
        return f"{self.file.path}, line {self.line + line}"

    def text(self) -> str:
        return self.decode(self.data)

    def decode(self, piece: bytes) -> str:
        """Some of this block's bytes, as text."""
        try:
            return piece.decode(self.file.encoding)
        except UnicodeDecodeError as error:
            offset = max(0, self.data.find(piece[: max(error.end, len(piece) - 2)])) + error.start
            raise QuantmapError(
                f"{self.place(offset)}: not valid {self.file.encoding}. "
                "Set the encoding that the file was saved in, such as latin-1"
            ) from None


@dataclass(frozen=True)
class Parsed:
    """A block's content words, such as `cat-n`, with END after each sentence."""

    words: pa.DictionaryArray
    tokens: int
    skipped: int = 0  # malformed lines
    first_skipped: str = ""  # the place of the first


def read_blocks(file: CorpusFile) -> Iterator[Block]:
    """Blocks depend on the file's bytes alone, never on the number of cores."""
    line, rest = 1, b""
    try:
        for number, (chunk, last) in enumerate(_chunks(file)):
            if number == 0:
                chunk = chunk.removeprefix(codecs.BOM_UTF8)
                if chunk.isspace() and last:
                    return
                encoding = file.encoding if _extends_ascii(file.encoding) else "utf-8"
                file = CorpusFile(file.path, check_format(file, chunk), encoding)
            cut = len(chunk) if last else _last_cut(chunk, FORMATS[file.format].cuts)
            if not cut:
                rest += chunk
                if len(rest) > LONGEST_STRETCH:
                    raise QuantmapError(
                        f"{file.path}, line {line}: no sentence or line ends within "
                        f"{LONGEST_STRETCH >> 20} MB. Is the file really {file.format}?"
                    )
                continue
            block = Block(file, line, b"".join((rest, memoryview(chunk)[:cut])))
            rest = chunk[cut:]
            line += int(np.count_nonzero(np.frombuffer(block.data, np.uint8) == ord("\n")))
            closing = FORMATS[file.format].closing
            if last and closing and not block.data.rstrip().endswith(closing):
                raise QuantmapError(
                    f"{file.path}, line {line}: the file ends without {closing.decode()}, "
                    "so it is probably truncated"
                )
            yield block
    except UnicodeError:
        raise QuantmapError(f"{file.path}, after line {line}: not valid {file.encoding}") from None


def _extends_ascii(encoding: str) -> bool:
    return "<\t\n".encode(encoding) == b"<\t\n"


def _chunks(file: CorpusFile) -> Iterator[tuple[bytes, bool]]:
    """Each chunk of the file, and whether it is the last."""
    with open_bytes(file.path) as stream:
        read = stream.read
        if not _extends_ascii(file.encoding):
            read = codecs.EncodedFile(stream, "utf-8", file.encoding).read
        chunk = read(BLOCK_BYTES)
        while chunk:
            following = read(BLOCK_BYTES)
            if len(following) < BLOCK_BYTES // 8:  # keeps a closing tag in one piece
                chunk, following = chunk + following, read(BLOCK_BYTES)
            yield chunk, not following
            chunk = following


def _last_cut(chunk: bytes, marks: tuple[bytes, ...]) -> int:
    for mark in marks:
        if (position := chunk.rfind(mark)) >= 0:
            return position + len(mark)
    return 0


def as_strings(letters: np.ndarray, offsets: np.ndarray) -> pa.StringArray:
    """View UTF-8 strings laid end to end as an Arrow array, with no copy."""
    buffers = pa.py_buffer(offsets), pa.py_buffer(letters)
    return pa.StringArray.from_buffers(len(offsets) - 1, *buffers)


def scratch(size: int, dtype: type[np.generic]) -> np.ndarray:
    """Like np.empty, but from Arrow's pool, which reuses pages instead of faulting in new ones."""
    return np.frombuffer(pa.allocate_buffer(size * np.dtype(dtype).itemsize), dtype)
