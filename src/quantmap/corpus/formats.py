"""The corpus formats: how to recognise each, where it can be cut, and which files to read."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from quantmap.core.errors import QuantmapError
from quantmap.files.compression import piece_edges


@dataclass(frozen=True)
class Format:
    layout: str
    encoding: str
    cuts: tuple[bytes, ...]  # no sentence runs past any of these
    signature: bytes | None  # a pattern that the start of such a file matches
    closing: bytes = b""  # what a complete file ends with
    tagged_lines: bool = False  # one token a line


_FIELD = rb"[^\t\n]+\t"
_TAG = rb"(?:NN[S12]?|NP|DT|IN|JJ|VV[DGNPZ]?)"
_SENTENCE_MARKS = tuple(b"\n" + tag + end for end in (b"\n", b"\r\n") for tag in (b"</s>", b"<s>"))
FORMATS = {
    "ukwac": Format(
        "word, POS, lemma",
        "latin-1",
        _SENTENCE_MARKS,
        rb"^%b%b\t[^\t\n]+\n" % (_FIELD, _TAG),
        tagged_lines=True,
    ),
    "pukwac": Format(
        "word, lemma, POS, index, head, relation",
        "latin-1",
        _SENTENCE_MARKS,
        rb"^%b%b%b\t\d+\t\d+\t[^\t\n]+\n" % (_FIELD, _FIELD, _TAG),
        tagged_lines=True,
    ),
    "conllu": Format(
        "the ten columns of CoNLL-U",
        "utf-8",
        (b"\n\n", b"\n\r\n"),
        rb"^1\t(?:%b){8}[^\t\n]+\n" % _FIELD,
        tagged_lines=True,
    ),
    "bnc": Format("BNC XML", "utf-8", (b"</s>",), rb"<bncDoc\b", b"</bncDoc>"),
    "mediawiki": Format(
        "a MediaWiki XML dump", "utf-8", (b"</page>",), rb"<mediawiki\b", b"</mediawiki>"
    ),
    "wikiextractor": Format(
        "<doc> elements or JSON lines", "utf-8", (b"\n",), rb'\A\s*(?:<doc\b|\{\s*"\w+"\s*:)'
    ),
    "text": Format("running text", "utf-8", (b"\n",), None),
}
STOPS = tuple(line + end for line in (b"\tSENT\t.", b"\t.\t.", b"\n") for end in (b"\n", b"\r\n"))
# Either of Wikipedia's two formats, told apart file by file.
WIKIPEDIA = "wikipedia"
FORMAT_NAMES = (*FORMATS, WIKIPEDIA)
HEAD_BYTES = 4096


@dataclass(frozen=True)
class CorpusFile:
    path: Path
    format: str
    encoding: str
    is_assumed: bool = False  # the encoding, which the user did not state
    start: int = 0  # of a piece, in the file's own bytes
    stop: int | None = None  # None at the end of the file
    ends_at_stops: bool = False  # a tagged file that has no <s> lines

    def __str__(self) -> str:
        """What its lines are counted from."""
        return f"{self.path}{f' from byte {self.start:,}' * bool(self.start)}"

    @property
    def size(self) -> int:
        return (self.stop or self.path.stat().st_size) - self.start

    @property
    def is_wide(self) -> bool:
        """As UTF-16 is."""
        return "<\t\n".encode(self.encoding) != b"<\t\n"

    @property
    def cuts(self) -> tuple[bytes, ...]:
        return FORMATS[self.format].cuts + STOPS * self.ends_at_stops

    def pieces(self, plain_bytes: int, packed_bytes: int) -> list["CorpusFile"]:
        """Each can be scanned by itself, and together they have every sentence once."""
        edges = [0] if self.is_wide else piece_edges(self.path, plain_bytes, packed_bytes)
        return [
            replace(self, start=a, stop=b) for a, b in zip(edges, [*edges[1:], None], strict=True)
        ]


def find_files(paths: Iterable[Path], format: str, encoding: str | None = None) -> list[CorpusFile]:
    """The named files, and those below the named folders bar hidden files and DVC's pointers."""
    if format not in FORMAT_NAMES:
        raise QuantmapError(f"unknown format {format!r}; choose from {', '.join(FORMAT_NAMES)}")
    is_assumed = not encoding
    encoding = encoding or FORMATS.get(format, FORMATS["text"]).encoding
    try:
        b"a".decode(encoding, errors="ignore")
    except LookupError:
        raise QuantmapError(f"unknown encoding {encoding!r}; try utf-8 or latin-1") from None
    name = codecs.lookup(encoding).name
    return [CorpusFile(file, format, name, is_assumed) for path in paths for file in _walk(path)]


def check_distinct(files: Iterable[CorpusFile]) -> None:
    for path, times in Counter(file.path.resolve() for file in files).items():
        if times > 1:
            raise QuantmapError(f"{path} is named {times} times, and would be counted as often")


def _walk(path: Path) -> list[Path]:
    if not path.exists():
        raise QuantmapError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    children = (c for c in path.iterdir() if not c.name.startswith(".") and c.suffix != ".dvc")
    return [file for child in sorted(children) for file in _walk(child)]


def check_format(file: CorpusFile, head: bytes) -> str:
    """The format of a file that starts with `head`, which must be the one declared."""
    head = head[:HEAD_BYTES]
    if b"\0" in head:
        raise QuantmapError(
            f"{file.path}, line 1: not {file.encoding} text. "
            "Unpack a tar or zip archive first; for UTF-16, set the encoding"
        )
    found = [n for n, f in FORMATS.items() if f.signature and re.search(f.signature, head, re.M)]
    declared = file.format
    if declared == WIKIPEDIA:
        declared = "mediawiki" if "mediawiki" in found else "wikiextractor"
    expected = FORMATS[declared]
    if found and declared not in found:
        raise QuantmapError(
            f"{file.path}, line 1: this looks like {found[0]} ({FORMATS[found[0]].layout}), "
            f"not {declared} ({expected.layout}). Set the format to {found[0]}"
        )
    if not found and expected.signature and not expected.tagged_lines:
        raise QuantmapError(
            f"{file.path}, line 1: this does not start like {declared} ({expected.layout}). "
            "Move the file out of the corpus, or set its format (text, for running text)"
        )
    return declared


def identify(file: CorpusFile, head: bytes, encoding: str) -> CorpusFile:
    """The file with what its start says of it."""
    format = check_format(file, head)
    has_marks = format not in ("ukwac", "pukwac") or re.search(rb"^</?s\b", head, re.M)
    return replace(file, format=format, encoding=encoding, ends_at_stops=not has_marks)
