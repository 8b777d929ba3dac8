"""Cutting a corpus file into blocks of whole sentences, which can be parsed in any order."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numba import njit

from quantmap.core.errors import QuantmapError
from quantmap.corpus.buffers import scratch
from quantmap.corpus.formats import FORMATS, HEAD_BYTES, STOPS, CorpusFile, identify
from quantmap.corpus.simd import WIDTH, matches, ones
from quantmap.files.compression import open_bytes

BLOCK_BYTES = 8 << 20
LONGEST_STRETCH = 32 << 20
PADDING = 2 * WIDTH  # newlines after a block, so that parsers may read ahead
NEWLINE = ord("\n")
END = ""  # the word that closes a sentence


@dataclass(frozen=True)
class Block:
    file: CorpusFile
    line: int  # of its first byte, from 1
    padded: pa.Buffer

    @cached_property
    def data(self) -> bytes:
        return bytes(self.padded[:-PADDING])

    @classmethod
    def of(cls, file: CorpusFile, line: int, data: bytes) -> "Block":
        return cls(file, line, pa.py_buffer(data + b"\n" * PADDING))

    def place(self, offset: int = 0) -> str:
        return self.place_of_line(self.data.count(b"\n", 0, offset))

    def place_of_line(self, line: int) -> str:
        return f"{self.file.path}, line {self.line + line}"

    def lines(self) -> list[str]:
        """Decoded one by one, since a single wide character slows all work on its string."""
        return [self.decode(line) for line in self.data.split(b"\n")]

    def decode(self, piece: bytes) -> str:
        """Some of this block's bytes, as text."""
        try:
            return piece.decode(self.file.encoding)
        except UnicodeDecodeError as error:
            # A word comes with its class, which the text lacks.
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
    without_lemmas: int = 0  # content words that stand as they were written


def read_blocks(file: CorpusFile) -> Iterator[Block]:
    """Blocks depend on the file's bytes alone, never on the number of cores."""
    with open_bytes(file.path) as stream:
        encoding = file.encoding
        if "<\t\n".encode(encoding) != b"<\t\n":  # such as UTF-16
            stream = pa.transcoding_input_stream(pa.PythonFile(stream, "r"), encoding, "utf-8")
            encoding = "utf-8"
        try:
            start = stream.read(HEAD_BYTES)
            head = start.removeprefix(codecs.BOM_UTF8)
            if head.strip() or len(start) == HEAD_BYTES:
                yield from _cut(identify(file, head, encoding), head, stream)
        except UnicodeError:
            raise QuantmapError(f"{file.path}: not valid {file.encoding}") from None


def _cut(file: CorpusFile, rest: bytes, stream: Any) -> Iterator[Block]:
    """The blocks of `rest` and what follows it in `stream`, each read straight into its buffer."""
    line, last, format = 1, False, FORMATS[file.format]
    while not last:
        room = len(rest) + BLOCK_BYTES
        data = scratch(room + PADDING, np.uint8)
        data[: len(rest)] = np.frombuffer(rest, np.uint8)
        size = len(rest) + stream.readinto(data[len(rest) : room])
        last = size < room
        cut = size if last else _last_cut(data[:size], format.cuts + STOPS * file.ends_at_stops)
        rest = data[cut:size].tobytes()
        if len(rest) > LONGEST_STRETCH:
            raise QuantmapError(
                f"{file.path}, line {line}: no sentence or line ends within "
                f"{LONGEST_STRETCH >> 20} MB. Is the file really {file.format}?"
            )
        data[cut : cut + PADDING] = NEWLINE
        if last:  # a small file must not hold on to a large buffer
            block = Block.of(file, line, data[:cut].tobytes())
        else:
            block = Block(file, line, pa.py_buffer(data[: cut + PADDING]))
        line += _count_lines(data, cut)
        if last and not block.data.rstrip().endswith(format.closing):
            raise QuantmapError(
                f"{file.path}, line {line}: the file ends without {format.closing.decode()}, "
                "so it is probably truncated"
            )
        if cut:
            yield block


def _last_cut(data: np.ndarray, marks: tuple[bytes, ...]) -> int:
    for start in (max(0, len(data) - HEAD_BYTES), 0):  # one is usually near the end
        tail = data[start:].tobytes()
        for mark in marks:
            if (position := tail.rfind(mark)) >= 0:
                return start + position + len(mark)
    return 0


@njit(nogil=True, cache=True)
def _count_lines(data: np.ndarray, size: int) -> int:
    """The newlines in data[:size], which padding follows."""
    lines = 0
    for position in range(0, size, WIDTH):
        lines += ones(matches(data, position, NEWLINE))
    return lines - (-size % WIDTH)  # the padding that the last step took in
