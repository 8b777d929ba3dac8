"""The sentences of plain prose or CoNLL-U, each with its line, read as a stream."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import sentencex

from quantmap.core.errors import QuantmapError
from quantmap.files.compression import open_bytes

Line = tuple[int, str]
PIECE = 10_000  # characters; the splitter's time grows faster than a paragraph's length
WRAPPED_FROM = 55  # characters: a line this long, with no stop, runs on into the next
_TOKEN = re.compile(r"\d+(?:[-.]\d+)?\t(?:[^\t]*\t){8}")
_ENDS = re.compile(r"""[.!?:]["'”’)]*$""")


def read_sentences(path: Path, encoding: str) -> Iterator[Line]:
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding)
        lines = ((number, line.rstrip("\n")) for number, line in enumerate(text, 1))
        try:
            head = list(islice(lines, 50))
            if any("\0" in line for _, line in head):
                raise UnicodeError
            is_conllu = any(_TOKEN.match(line) for _, line in head)
            yield from (
                _of_conllu(path, chain(head, lines)) if is_conllu else _of_prose(chain(head, lines))
            )
        except UnicodeError:
            raise QuantmapError(f"{path} is not {encoding} text; set --encoding") from None
        text.detach()


def _of_conllu(path: Path, lines: Iterable[Line]) -> Iterator[Line]:
    words: list[str] = []
    start = covered = 0
    for number, line in chain(lines, [(0, "")]):
        if not line.strip():
            if words:
                yield start, "".join(words).strip()
            words, covered = [], 0
        elif not line.startswith("#"):
            if not _TOKEN.match(line):
                raise QuantmapError(f"{path}, line {number}: not the ten columns of CoNLL-U")
            index, form, *_, more = line.split("\t")
            start = start if words else number
            if "." not in index and int(index.split("-")[0]) > covered:
                covered = int(index.split("-")[-1])  # "don't" spans the words "do" and "n't"
                words.append(form + " " * ("SpaceAfter=No" not in more))


def _of_prose(lines: Iterable[Line]) -> Iterator[Line]:
    run: list[Line] = []
    for number, line in lines:
        line = " ".join(line.split())
        if run and not (_runs_on(run[-1][1], line) and len(run) < 200):
            yield from _split(run)
            run = []
        if line:
            run.append((number, line))
    yield from _split(run)


def _runs_on(line: str, following: str) -> bool:
    if not following or _ENDS.search(line):
        return False
    return following[0].islower() or WRAPPED_FROM <= len(line) <= 2 * WRAPPED_FROM


def _split(run: list[Line]) -> Iterator[Line]:
    text, position = " ".join(line for _, line in run), 0
    lines, end, number = iter(run), 0, 0
    while position < len(text):
        found = [s for s in sentencex.segment("en", text[position : position + PIECE]) if s.strip()]
        is_last = position + PIECE >= len(text)
        for sentence in found[:-1] if found[1:] and not is_last else found:
            position = max(position, text.find(sentence.strip(), position))
            while position >= end:
                number, line = next(lines)
                end += len(line) + 1
            yield number, sentence.strip()
            position += len(sentence.strip())
        if is_last:
            break
