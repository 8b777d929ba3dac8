"""Corpora made of documents: plain text, WikiExtractor's output, MediaWiki dumps and the BNC."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
from numba import njit

from quantmap.core.errors import QuantmapError
from quantmap.corpus.blocks import END, NEWLINE, Block, Parsed
from quantmap.corpus.prose import parse_prose
from quantmap.corpus.simd import WIDTH, matches, trailing_zeros
from quantmap.corpus.wikitext import TAG, prose_of

_MARKUP = re.compile(TAG)
_ANGLE, _AND, _BRACE = b"<&{"
# By the start of the C5 tag. An ambiguous one, such as VVB-NN1, names the likelier class first.
_C5_CLASSES = {"NN": "n", "VV": "v", "AJ": "j", "AV0": "r"}


def parse_text(block: Block, proper_nouns: bool) -> Parsed:
    return parse_prose([block.utf8()], proper_nouns)


def parse_wikiextractor(block: Block, proper_nouns: bool) -> Parsed:
    """Only the few lines with markup are cleaned one by one."""
    data, pieces, skipped, done = block.utf8(), list[bytes | memoryview](), [], 0
    for start, end in _marked_lines(np.frombuffer(data, np.uint8)):
        pieces.append(data[done:start])
        line = text = str(data[start:end], "utf-8")
        done = end
        if text.startswith(('{"', '{ "')):
            try:
                text = json.loads(text)["text"].encode(errors="replace").decode()
            except (ValueError, KeyError, AttributeError, RecursionError):
                skipped.append(start)
                continue
        if not line.startswith(("<doc ", "</doc>")):
            pieces.append(_MARKUP.sub(" ", html.unescape(text)).encode(errors="replace"))
    place = block.place_of_line(bytes(data[: skipped[0]]).count(b"\n")) if skipped else ""
    if len(skipped) > 10 and len(skipped) > 10 + bytes(data).count(b"\n") // 10:
        raise QuantmapError(
            f'{place}: the first of {len(skipped):,} lines that are not JSON with a "text". '
            "Is this really WikiExtractor's output?"
        )
    parsed = parse_prose([*pieces, data[done:]], proper_nouns)
    return replace(parsed, skipped=len(skipped), first_skipped=place)


@njit(nogil=True, cache=True)
def _marked_lines(data: np.ndarray) -> list[tuple[int, int]]:
    """The start and end of each line that may have a tag, an entity or JSON."""
    lines, at = [], 0
    while at < len(data):
        if at + WIDTH <= len(data):
            found = matches(data, at, _ANGLE) | matches(data, at, _AND) | matches(data, at, _BRACE)
            at += trailing_zeros(found | 1 << WIDTH)
        else:
            found = data[at] in (_ANGLE, _AND, _BRACE)
            at += not found
        if found:
            start = at
            while start > 0 and data[start - 1] != NEWLINE:
                start -= 1
            while at < len(data) and data[at] != NEWLINE:
                at += 1
            lines.append((start, at))
    return lines


def parse_mediawiki(block: Block, proper_nouns: bool) -> Parsed:
    texts: list[bytes | memoryview] = []
    for page in _elements(block, b"page"):
        source = page.findtext("revision[last()]/text") or ""
        is_redirect = page.find("redirect") is not None or source[:9].upper() == "#REDIRECT"
        if page.findtext("ns", "0") == "0" and not is_redirect:
            texts.append(prose_of(source))
    return parse_prose(texts, proper_nouns)


def parse_bnc(block: Block, proper_nouns: bool) -> Parsed:
    classes = _C5_CLASSES | ({"NP": "n"} if proper_nouns else {})
    words, tokens = [], 0
    for sentence in _elements(block, b"s"):
        members = [element for element in sentence.iter() if element.tag in ("w", "c")]
        for member in members:
            tag = member.get("c5", "")
            letter = classes.get(tag[:2]) or classes.get(tag[:3])
            if letter and (lemma := (member.get("hw") or member.text or "").strip()):
                words.append(f"{lemma}-{letter}")
        if members:
            words.append(END)
            tokens += len(members)
    return Parsed(pa.array(words, pa.string()).dictionary_encode(), tokens)


def _elements(block: Block, name: bytes) -> Iterator[ElementTree.Element]:
    """Each element is parsed alone, with no DTD, so no entity can be defined or expand."""
    opening, end = re.compile(rb"<%b(?:\s[^<>]*)?(?<!/)>" % name), f"</{name.decode()}>"
    position = 0
    while match := opening.search(block.data, position):
        position = block.data.find(end.encode(), match.start())
        if position < 0:
            raise QuantmapError(f"{block.place(match.start())}: <{name.decode()}> is never closed")
        try:
            yield ElementTree.fromstring(block.decode(block.data[match.start() : position]) + end)
        except ElementTree.ParseError as error:
            line = block.data.count(b"\n", 0, match.start()) + error.position[0] - 1
            cause = str(error).partition(":")[0]
            raise QuantmapError(f"{block.place_of_line(line)}: malformed XML ({cause})") from None
