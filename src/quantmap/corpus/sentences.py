"""The sentences of plain prose, Markdown or CoNLL-U, each with the line on which it starts."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from quantmap.core.errors import QuantmapError
from quantmap.corpus.citations import without_citations
from quantmap.corpus.ebooks import without_licence
from quantmap.corpus.hyphens import with_whole_words
from quantmap.corpus.markdown import is_markdown, prose_of_markdown
from quantmap.corpus.omissions import Line, Omissions
from quantmap.corpus.passages import passages, plain_characters, without_terminal_codes
from quantmap.corpus.splitting import split
from quantmap.files.compression import open_bytes

log = logging.getLogger(__name__)

HEAD = 50  # lines, from which the format is told
_TOKEN = re.compile(r"\d+(?:[-.]\d+)?\t(?:[^\t]*\t){8}")
_MARKDOWN = re.compile(r"^```\w*$|\w\]\([^\s()]*[./][^\s()]*\)")


def read_sentences(path: Path, encoding: str) -> Iterator[Line]:
    """A stream, except of Markdown. What was left out is logged at the end."""
    omissions = Omissions()
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding)
        lines = enumerate((without_terminal_codes(line.rstrip("\n")) for line in text), 1)
        try:
            head = list(islice(lines, HEAD))
            if nul := next((number for number, line in head if "\0" in line), None):
                raise QuantmapError(
                    f"{path}, line {nul}: a NUL character, so this is not {encoding} text. "
                    "For UTF-16, set --encoding; otherwise save the file as plain text"
                )
            if any(_TOKEN.match(line) for _, line in head):
                yield from _of_conllu(path, chain(head, lines))
            else:
                if not is_markdown(path) and any(_MARKDOWN.search(line) for _, line in head):
                    log.warning(f"{path} is read as plain text; if it is Markdown, name it .md")
                yield from _of_prose(path, chain(head, lines), omissions)
        except UnicodeError:
            raise QuantmapError(f"{path} is not {encoding} text; set --encoding") from None
        text.detach()
    if omissions.counts:
        log.warning(f"{path}: left out {omissions}")


def _of_conllu(path: Path, lines: Iterable[Line]) -> Iterator[Line]:
    words: list[str] = []
    start = covered = 0
    for number, line in chain(lines, [(0, "")]):
        if not line.strip():
            if words:
                yield start, plain_characters("".join(words))
            words, covered = [], 0
        elif not line.startswith("#"):
            if not _TOKEN.match(line):
                raise QuantmapError(f"{path}, line {number}: not the ten columns of CoNLL-U")
            index, form, *_, more = line.split("\t")
            start = start if words else number
            if "." not in index and int(index.split("-")[0]) > covered:
                covered = int(index.split("-")[-1])  # "don't" spans the words "do" and "n't"
                words.append(form + " " * ("SpaceAfter=No" not in more))


def _of_prose(path: Path, lines: Iterator[Line], omissions: Omissions) -> Iterator[Line]:
    lines = without_licence(lines, omissions)
    if is_markdown(path):
        lines = prose_of_markdown(path, lines, omissions)
    for passage in passages(lines, omissions):
        yield from split(without_citations(with_whole_words(passage), omissions))
