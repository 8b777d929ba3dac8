"""The prose of a Wikipedia page, without its markup, in one compiled pass.

Templates, footnotes, formulas, comments, categories and addresses go. A link leaves its text, a
picture its caption, and a table a line for each cell.
"""

import html
import re

import numpy as np
from numba import njit

# A tag is a bare name or has attributes, so the prose between `x <y` and `z> 3` is none.
TAG = r"</?[a-zA-Z][\w:]*(?:\s*/?|\s[^<>=\n]{0,100}=[^<>\n]{0,500})>"
_HIDING = "ref|math|chem|nowiki|timeline|score|syntaxhighlight|source|gallery|imagemap"
# An element that never closes takes the rest of the page with it, which keeps the time linear.
_ELEMENT = re.compile(
    rf"<(?:!--.*?(?:-->|\Z)|({_HIDING})\b[^<>]*(?<!/)>((?:[^<]++|<(?!/\1))*+)(?:</\1\s*>)?|{TAG[1:]})",
    re.S | re.I,
)
_PICTURES = re.compile(r"^[^|\n]*\|?", re.M)
DEEPEST_LINK = 8
NEWLINE, SPACE, BAR, BANG, COLON, HYPHEN, OPEN, CLOSE, BRACE, UNBRACE, SLASH = b"\n |!:-[]{}/"
_FILE, _IMAGE, _CATEGORY = (int.from_bytes(name) for name in (b"file", b"image", b"categor"))
LINK, PICTURE, CAPTION, HIDDEN = range(4)


def prose_of(source: str) -> memoryview:
    """In UTF-8."""
    text = _ELEMENT.sub(_in_place_of, html.unescape(source)).encode(errors="replace")
    data = np.frombuffer(b"\n" + text + b"\n\n\n", np.uint8)
    out = np.empty(len(data), np.uint8)
    return out[: _strip(data, len(data) - 2, out, np.zeros((DEEPEST_LINK, 2), np.int64))].data


def _in_place_of(element: re.Match[str]) -> str:
    if (element[1] or "").lower() in ("gallery", "imagemap"):
        return re.sub(TAG, "", _PICTURES.sub("", element[2]))
    return " " * element[0].lower().startswith("<br")


@njit(cache=True)
def _kind_of_link(data: np.ndarray, at: int) -> int:
    """From its namespace. One of two or three small letters is another language's."""
    name, size = 0, 0
    while size < 9 and 97 <= data[at + size] | 32 <= 122:
        name, size = (name << 8 | data[at + size] | 32) if size < 7 else name, size + 1
    if data[at + size] != COLON:
        return LINK
    if name == _FILE or name == _IMAGE:  # noqa: SIM109
        return PICTURE
    return HIDDEN if name == _CATEGORY or (2 <= size <= 3 and data[at] >= 97) else LINK


@njit(nogil=True, cache=True)
def _strip(data: np.ndarray, size: int, out: np.ndarray, links: np.ndarray) -> int:
    """`links` has room for where each open link's text starts in `out`, and for its kind."""
    at = end = depth = 0
    cell = -1  # where the open cell of a table starts in `out`
    while at < size:
        byte, following = data[at], data[at + 1]
        at += 1
        if byte > SLASH and byte != COLON and byte != OPEN and byte != CLOSE and byte < BRACE:
            out[end], end = byte, end + 1
        elif byte == BRACE and following == BRACE:
            braces = 1
            while braces and at < size:
                braces += int(data[at] == BRACE) - int(data[at] == UNBRACE)
                at += 1
        elif byte == OPEN and following == OPEN and depth < len(links):
            at += 1
            links[depth, 0], links[depth, 1] = end, _kind_of_link(data, at)
            depth += 1
        elif byte == CLOSE and following == CLOSE and depth:
            at, depth = at + 1, depth - 1
            start, kind, spaces = links[depth, 0], links[depth, 1], 0
            for place in range(start, end):
                spaces += out[place] == SPACE
            # A picture's last part may be its name, or `thumb`, or `200px`.
            if kind == HIDDEN or kind == PICTURE or (kind == CAPTION and not spaces):  # noqa: SIM109
                end = start
            if kind == CAPTION:
                out[end], end = NEWLINE, end + 1
        elif byte == BAR and depth:
            end = links[depth - 1, 0]
            links[depth - 1, 1] += links[depth - 1, 1] == PICTURE
        elif byte == COLON and following == SLASH and data[at + 1] == SLASH:  # an address
            while (
                97 <= out[end - 1] <= 122
                and end > cell
                and not (depth and end <= links[depth - 1, 0])
            ):
                end -= 1
            while data[at] > SPACE and data[at] != CLOSE and data[at] != BAR:
                at += 1
        elif byte == NEWLINE or (cell >= 0 and byte == following and (byte == BAR or byte == BANG)):  # noqa: SIM109
            out[end], end, depth, cell = NEWLINE, end + 1, 0, -1
            while byte == NEWLINE and (data[at] == SPACE or data[at] == COLON):
                at += 1
            first, second = data[at], data[at + 1]
            is_rule = first == BAR and byte == NEWLINE and (second == HYPHEN or second == UNBRACE)  # noqa: SIM109
            if is_rule or (first == BRACE and second == BAR):
                while data[at] != NEWLINE:
                    at += 1
            elif first == BAR or first == BANG:  # noqa: SIM109
                at, cell = at + 1, end
        elif byte == BAR and cell >= 0:  # what came before was the cell's style
            end = cell
        elif byte != OPEN and byte != CLOSE:
            out[end], end = byte, end + 1
    return end
