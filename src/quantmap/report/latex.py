"""A table as LaTeX that fits the text's width, with its title, note and definitions.

It uses plain tabulars, since longtable fails in two columns and cannot break inside a float.
"""

import math
import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest

from quantmap.report.context import Table
from quantmap.report.glossary import Definitions

# Widths are in digits of the 8 pt type. The narrowest text on A4, the article class's, holds 81.
LINE, GAP = 80, 1.5
WIDEST_FIGURE, WIDEST_TEXT = 24, 20
LONGEST_WORD, LONGEST_PART = 10, 15  # in characters
MOST_LINES = 50  # in one tabular, which must fit on a page

# Of Computer Modern, rounded up. Any other character counts as 2.1, the width of a W.
_WIDTHS = {
    character: width
    for width, characters in {
        0.6: ".,:;'!il[]",
        0.7: " -fj\xa0",
        0.8: "_()rstI",
        1.0: "0123456789/–aceogz",
        1.15: "bdhknpquvxyJS",
        1.6: "+±−wABCDEFGHKLNOPQRTUVXYZ",
        1.7: "%m",
    }.items()
    for character in characters
}

_SIGNS = {character: f"\\{character}" for character in "&%$#{}"}
_SIGNS |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_SIGNS |= {"±": r"$\pm$", "→": r"$\to$", "<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "*": "{*}"}
_SIGNS |= {"−": "$-$", "≥": r"$\geq$", "≤": r"$\leq$", "–": "{--}", "“": "{``}", "”": "{''}"}
_SIGNS |= {"_": r"\_", "`": r"\`{}", '"': r'\texttt{"}', "\0": r"\allowbreak{}", "\xa0": "~"}
_ESCAPES = str.maketrans(_SIGNS)
_FIGURE = re.compile(r"[−+–±\d.,%()\[\]\s/]*")
_OPENING = r"""% Needs \usepackage{booktabs}. Names in other alphabets need XeLaTeX or LuaLaTeX.
\begingroup
\fontsize{8}{10}\selectfont\raggedright
\setlength{\tabcolsep}{3pt}\setlength{\parindent}{0pt}\setlength{\parskip}{2pt}"""


def as_latex(table: Table, definitions: Definitions) -> str:
    """Too many columns become panels that repeat the key columns, and too many rows become blocks."""
    grid = [list(map(_marked, row)) for row in (table.cells.columns, *table.cells.to_numpy())]
    columns = list(zip(*grid, strict=True))
    lines = [_OPENING, rf"\par\medskip\textbf{{{_text(table.title)}}}\par\nopagebreak"]
    # Figures wrap only where that saves a panel.
    layouts = ([_least_width(column, roomy) for column in columns] for roomy in (True, False))
    least = min(layouts, key=lambda widths: len(_panels(widths, table.keys)))
    for panel in _panels(least, table.keys):
        widths = _widths([columns[place] for place in panel], [least[place] for place in panel])
        header, *rows = ([row[place] for place in panel] for row in grid)
        for block in _blocks(rows, widths):
            lines += _tabular(header, block, widths)
    lines += [rf"{_text(table.note)}\par"] * bool(table.note)
    lines += [
        rf"\textit{{{_text('; '.join(terms))}}}: {_text(text)}\par" for terms, text in definitions
    ]
    return "\n".join([*lines, r"\endgroup", ""])


@lru_cache(maxsize=4096, typed=True)
def _marked(cell: object) -> str:
    """On one line, with true minus signs, and NUL wherever a word may break."""
    text = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", str(cell)).split())
    text = re.sub(r"(?<![^\s(\[])-(?=\d)", "−", text)
    text = re.sub(rf"\S{{{LONGEST_WORD + 1},}}", lambda word: _breakable(word[0]), text)
    text = re.sub("-(?=-)", "-\0", text)  # or two hyphens would join into a dash
    return text.replace("± ", "±\xa0")


def _breakable(word: str) -> str:
    """At its joints, and anywhere in a part that is longer than any ordinary word."""
    parts = re.split(r"(?<=\w[_+/-])", word)
    pieces = (re.findall(".{1,6}", part) if len(part) > LONGEST_PART else [part] for part in parts)
    return "\0".join(piece for each in pieces for piece in each)


def _escaped(marked: str) -> str:
    return marked.translate(_ESCAPES)


def _text(text: str) -> str:
    return _escaped(_marked(text))


@lru_cache(maxsize=4096)
def _width(marked: str) -> float:
    return sum(_WIDTHS.get(character, 2.1) for character in marked.replace("\0", ""))


def _least_width(column: tuple[str, ...], roomy: bool) -> float:
    """Room for each word, and for text not to run far down. If `roomy`, for each whole figure."""
    cells = set(column[1:])
    needs = [_width(word) for cell in (column[0], *cells) for word in re.split("[ \0]", cell)]
    for cell in cells:
        if not _FIGURE.fullmatch(cell):
            needs.append(min(_width(cell) / (2 if roomy else 5), WIDEST_TEXT))
        elif roomy:
            needs.append(min(_width(cell), WIDEST_FIGURE))
    return max(needs) + 0.2


def _panels(widths: list[float], keys: int) -> list[list[int]]:
    panels = [list(range(keys))]
    for place in range(keys, len(widths)):
        if sum(widths[i] + GAP for i in (*panels[-1], place)) > LINE and len(panels[-1]) > keys:
            panels.append(list(range(keys)))
        panels[-1].append(place)
    return panels


def _widths(columns: list[tuple[str, ...]], least: list[float]) -> list[float]:
    """Spare room goes to the columns that would wrap."""
    room = LINE - GAP * len(columns)
    if sum(least) >= room:
        return [width * room / sum(least) for width in least]
    wanted = [
        max(0, min(max(map(_width, set(column))) + 0.2, room) - width)
        for column, width in zip(columns, least, strict=True)
    ]
    given = min(1, (room - sum(least)) / max(sum(wanted), 1))
    return [width + more * given for width, more in zip(least, wanted, strict=True)]


def _height(row: list[str], widths: list[float]) -> int:
    """In lines, allowing for the room that a ragged edge wastes."""
    ratios = (_width(cell) / width for cell, width in zip(row, widths, strict=True))
    return max(1 if ratio <= 1 else math.ceil(1.4 * ratio) for ratio in ratios)


def _blocks(rows: list[list[str]], widths: list[float]) -> Iterator[list[list[str]]]:
    """A cell too long for a page runs on in further rows."""
    block, height = list[list[str]](), 0.0
    for row in rows:
        parts = [row]
        if _height(row, widths) > MOST_LINES:
            pieces = (
                textwrap.wrap(cell, int(width * MOST_LINES / 2), break_on_hyphens=False)
                for cell, width in zip(row, widths, strict=True)
            )
            parts = list(map(list, zip_longest(*pieces, fillvalue="")))
        for part in parts:
            lines = _height(part, widths) + 0.2
            if block and height + lines > MOST_LINES:
                yield block
                block, height = [], 0
            block.append(part)
            height += lines
    yield block


def _tabular(header: list[str], rows: list[list[str]], widths: list[float]) -> list[str]:
    def line(cells: list[str]) -> str:
        return " & ".join(rf"\raggedright {_escaped(cell)}" for cell in cells) + r" \tabularnewline"

    columns = "".join(
        rf"p{{\dimexpr {(width + GAP) / (LINE + 0.1):.4f}\linewidth-2\tabcolsep}}"
        for width in widths
    )
    opening = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", line(header), r"\midrule"]
    body = "\n\\addlinespace[2pt]\n".join(map(line, rows))
    return [*opening, body, r"\bottomrule", r"\end{tabular}\par\smallskip"]
