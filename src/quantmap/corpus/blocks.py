"""Cutting a corpus file into blocks of whole sentences, which can be parsed in any order."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numba import njit

from quantmap.core.errors import QuantmapError
from quantmap.corpus.buffers import as_strings, scratch
from quantmap.corpus.formats import FORMATS, HEAD_BYTES, CorpusFile, identify
from quantmap.corpus.simd import WIDTH, matches, ones
from quantmap.files.compression import open_bytes, open_start

BLOCK_BYTES = 32 << 20  # each has its own list of words, so smaller ones repeat more work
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
        return f"{self.file}, line {self.line + line}"

    def utf8(self) -> memoryview:
        """Its text, checked."""
        if self.file.encoding == "utf-8":
            with suppress(pa.ArrowInvalid):  # ten times as quick as decoding
                as_strings(self.padded, np.array([0, len(self.padded)], np.int32)).validate(
                    full=True
                )
                return memoryview(self.padded)[:-PADDING].cast("B")
        return memoryview(self.decode(self.data).encode(errors="replace"))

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


def read_blocks(file: CorpusFile, cores: int = 1) -> Iterator[Block]:
    """Blocks depend on the file's bytes alone, never on the number of cores."""
    with open_bytes(file.path, cores, file.start, file.stop) as stream:
        if file.start or file.stop:
            yield from _piece(file, stream)
            return
        encoding = "utf-8" if file.is_wide else file.encoding
        if file.is_wide:
            stream = pa.transcoding_input_stream(
                pa.PythonFile(stream, "r"), file.encoding, encoding
            )
        try:
            start = stream.read(HEAD_BYTES)
            head = start.removeprefix(codecs.BOM_UTF8)
            if head.strip() or len(start) == HEAD_BYTES:
                yield from _cut(identify(file, head, encoding), head, stream)
        except UnicodeError:
            raise QuantmapError(f"{file.path}: not valid {file.encoding}") from None


def _piece(file: CorpusFile, stream: Any) -> Iterator[Block]:
    """What comes before the first cut after an edge belongs to the piece before that edge."""
    with open_start(file.path, 0) as whole:
        head = whole.read(HEAD_BYTES)
    file = identify(file, head.removeprefix(codecs.BOM_UTF8), file.encoding)
    skipped = (
        len(_to_first_cut(file, file.start)) if file.start else 3 * head.startswith(codecs.BOM_UTF8)
    )
    tail = _to_first_cut(file, file.stop) if file.stop else b""
    yield from _cut(file, b"", stream, tail[skipped - len(stream.read(skipped)) :])


def _to_first_cut(file: CorpusFile, edge: int) -> bytes:
    text, cuts = b"", re.compile(b"|".join(map(re.escape, file.cuts)))
    with open_start(file.path, edge) as stream:
        while not (found := cuts.search(text)) and (more := stream.read(HEAD_BYTES + len(text))):
            if len(text) > LONGEST_STRETCH:
                raise _endless(replace(file, start=edge), 1)
            text += more
    return text[: found.end()] if found else text


def _endless(file: CorpusFile, line: int) -> QuantmapError:
    return QuantmapError(
        f"{file}, line {line}: no sentence or line ends within "
        f"{LONGEST_STRETCH >> 20} MB. Is the file really {file.format}?"
    )


def _cut(file: CorpusFile, rest: bytes, stream: Any, tail: bytes = b"") -> Iterator[Block]:
    """The blocks of `rest`, `stream` and `tail`, each read straight into its buffer."""
    line, last, closing = 1, False, FORMATS[file.format].closing * (file.stop is None)
    while not last:
        room = len(rest) + BLOCK_BYTES
        data = scratch(room + len(tail) + PADDING, np.uint8)
        data[: len(rest)] = np.frombuffer(rest, np.uint8)
        size = len(rest) + stream.readinto(data[len(rest) : room])
        if last := size < room:
            data[size : (size := size + len(tail))] = np.frombuffer(tail, np.uint8)
        cut = size if last else _last_cut(data[:size], file.cuts)
        rest = data[cut:size].tobytes()
        if len(rest) > LONGEST_STRETCH:
            raise _endless(file, line)
        data[cut : cut + PADDING] = NEWLINE
        if last and cut < BLOCK_BYTES // 8:  # a small file must not hold on to a large buffer
            block = Block.of(file, line, data[:cut].tobytes())
        else:
            block = Block(file, line, pa.py_buffer(data[: cut + PADDING]))
        line += _count_lines(data, cut)
        if last and closing and not block.data.rstrip().endswith(closing):
            raise QuantmapError(
                f"{file}, line {line}: the file ends without {closing.decode()}, so it is probably truncated"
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
