"""The prose of a Markdown file, line by line."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from quantmap.core.errors import QuantmapError
from quantmap.corpus.omissions import Line, Omissions

LARGEST = 5_000_000  # characters; a link may be defined anywhere, so the file is parsed whole
_NAME = re.compile(r"\.(?:[rq]?md|markdown)(?:\.(?:gz|bz2|xz|zst))?$", re.I)
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(?:.*\n)+?(?:---|\.\.\.)[ \t]*$", re.M)
_BLOCKS = {"fence": "lines of code", "code_block": "lines of code", "html_block": "lines of HTML"}
_BREAK = re.compile(r"<br\b", re.I)
# A raised number is written as the citation mark that it is.
_RAISED = re.compile(r"(?<![\d\s][a-z])(?<![\d\s][a-z]{2})(?<!\d)<sup>\[?([\d,–-]+)\]?</sup>")


def is_markdown(path: Path) -> bool:
    return bool(_NAME.search(path.name))


def prose_of_markdown(path: Path, lines: Iterable[Line], omissions: Omissions) -> Iterator[Line]:
    """A blank line follows each paragraph, heading, item and cell."""
    source = _RAISED.sub(r"\\[\1\\]", _whole(path, lines))
    if front := _FRONT_MATTER.match(source):
        omissions.add("lines of front matter", 1, front[0].count("\n") + 1)
        source = "\n" * front[0].count("\n") + source[front.end() :]
    parser = MarkdownIt("js-default", {"html": True})  # with tables and strikethrough
    parser.inline.ruler.before("text", "place", _mark_place)
    for block in parser.parse(source):
        start, end = block.map or (0, 0)
        if block.type in _BLOCKS:
            omissions.add(_BLOCKS[block.type], start + 1, end - start)
        elif block.type == "inline":
            yield from _lines(block, start + 1, omissions)
            yield end, ""


def _whole(path: Path, lines: Iterable[Line]) -> str:
    kept, size = [], 0
    for number, line in lines:
        kept.append(line)
        if (size := size + len(line) + 1) > LARGEST:
            raise QuantmapError(
                f"{path}, line {number}: a Markdown file may have at most {LARGEST:,} characters. "
                "Split it into several files"
            )
    return "\n".join(kept)


def _mark_place(state: StateInline, silent: bool) -> bool:
    """Inline tokens have no line, and a link, tag or code span may hide a line break."""
    if not silent:
        state.push("place", "", 0).meta["offset"] = state.pos
    return False


def _lines(block: Token, first: int, omissions: Omissions) -> Iterator[Line]:
    breaks = [found.start() for found in re.finditer("\n", block.content)]
    pieces: dict[int, list[str]] = defaultdict(list)
    number, struck, in_word = first, 0, None  # the line of a word that may go on
    for token in block.children or ():
        if token.type == "place":
            number = first + bisect_left(breaks, token.meta["offset"])
        elif token.type == "image":
            omissions.add("images", number)
        elif token.tag == "s":
            struck += token.nesting
            if token.nesting > 0:
                omissions.add("struck-out passages", number)
        elif token.type in ("text", "code_inline") and not struck:
            rest, space, after = token.content.partition(" ")
            pieces[in_word or number].append(rest)
            pieces[number].append(space + after)
            in_word = (
                None if token.content.endswith(" ") else number if space else in_word or number
            )
        elif token.tag == "br" or (token.type == "html_inline" and _BREAK.match(token.content)):
            pieces[number].append(" ")
            in_word = None
    return ((number, line) for number, parts in pieces.items() if (line := "".join(parts)).strip())
