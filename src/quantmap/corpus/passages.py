"""Lines of prose, cleaned and joined into passages that no sentence runs out of."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import ftfy.fixes

from quantmap.corpus.omissions import Line, Omissions

Span = tuple[int, int]
SOFT_HYPHEN = "\xad"
LONGEST_PASSAGE = 200  # lines
WRAPPED_FROM = 55  # characters: a line this long, with no stop, runs on into the next
_FIXES = ftfy.TextFixerConfig(uncurl_quotes=False, unescape_html=True, explain=False)
# A terminal's links, titles and character sets. ftfy removes its colours.
_ESCAPE = re.compile(r"\x1b(?:\][^\x07\x1b]*(?:\x07|\x1b\\)|\(B)")
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling of emoji and some scripts
_QUOTING = re.compile(r"^(?:>+(?: |$|(?=[^\W\d])))+")
_BULLET = re.compile(r"(?:[-+*]|#+|\((?:\d{1,2}|[a-z])\)|\[[ x]\]) |[•◦▪●‣·\uf0b7] ?")
# A dash or a number also starts a line in the middle of a sentence.
_LABEL = re.compile(rf"^(?:{_BULLET.pattern}|(?:[–—]|\d{{1,2}}[.)]|[a-z]\)) )+")
_EMPHASIS = re.compile(r"(?<![\w*])[_*]{1,3}(?=[^\W_])|(?<=[^\s_*])[_*]{1,3}(?![\w*])")
_PAGE_NUMBER = re.compile(r"(?:- )?(?:page )?\d{1,4}(?: of \d+| -)?", re.I)
_ENDS = re.compile(r"""[.!?:]["'”’»)]*$""")
_BROKEN = re.compile(rf"\w[-{SOFT_HYPHEN}]$")
_UNFINISHED = re.compile(r"(?:,| (?:an?|the|and|or|of|in|from|with|than|is|are|has|have))$")


@dataclass(frozen=True)
class Passage:
    text: str  # with its line breaks
    starts: list[int]  # where each line is in the text
    numbers: list[int]  # and in the file

    @classmethod
    def of(cls, lines: list[Line]) -> "Passage":
        starts = [0, *accumulate(len(line) + 1 for _, line in lines[:-1])]
        return cls("\n".join(line for _, line in lines), starts, [number for number, _ in lines])

    def line_at(self, position: int) -> int:
        return self.numbers[bisect_right(self.starts, position) - 1]

    def without(self, spans: list[Span]) -> "Passage":
        """The spans are in order, and do not overlap."""
        if not spans:
            return self
        edges = [0, *(edge for span in spans for edge in span), len(self.text)]
        text = "".join(self.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        starts = [s - sum(min(b, s) - a for a, b in spans if a < s) for s in self.starts]
        return Passage(text, starts, self.numbers)


def without_terminal_codes(line: str) -> str:
    return ftfy.fixes.remove_terminal_escapes(_ESCAPE.sub("", line)) if "\x1b" in line else line


def plain_characters(line: str) -> str:
    """With no ligatures or invisible characters, bar a soft hyphen at the end."""
    line = " ".join(ftfy.fix_text(line, _FIXES).split())
    if line.isascii():
        return line
    visible = "".join(
        c
        for before, c in pairwise(" " + line)
        if unicodedata.category(c) != "Cf" or (c in _JOINERS and not before.isascii())
    )
    visible = " ".join(re.sub("[\u2010\u2011]", "-", visible).split())
    return visible + SOFT_HYPHEN * (line.endswith(SOFT_HYPHEN) and visible[-1:].isalpha())


def passages(lines: Iterable[Line], omissions: Omissions) -> Iterator[Passage]:
    run: list[Line] = []
    is_after_gap = is_new_page = False
    for number, raw in lines:
        line = _QUOTING.sub("", plain_characters(raw))
        is_new_page |= "\f" in raw
        is_broken = bool(run and _BROKEN.search(run[-1][1][-2:]))
        if (is_after_gap or is_new_page) and _PAGE_NUMBER.fullmatch(line):
            omissions.add("page numbers", number)
            line, is_new_page = "", True
        if not line:
            is_after_gap = True
            continue
        if is_after_gap:  # only a broken word or a page ends in the middle of a sentence
            may_go_on = (is_broken or is_new_page) and line[0].islower()
        else:
            may_go_on = not _BULLET.match(line)
        has_room = len(run) < LONGEST_PASSAGE + is_broken
        if run and not (may_go_on and has_room and (is_broken or _runs_on(run, line))):
            yield Passage.of(run)
            run = []
        run.append((number, _EMPHASIS.sub("", line if run else _LABEL.sub("", line))))
        is_after_gap = is_new_page = False
    if run:
        yield Passage.of(run)


def _runs_on(run: list[Line], following: str) -> bool:
    line = run[-1][1]
    end = line[-2 * WRAPPED_FROM :]
    if _ENDS.search(end):
        return end.endswith(" et al.")
    is_full = WRAPPED_FROM <= len(line) <= 2 * WRAPPED_FROM
    recent = "".join(text[-2 * WRAPPED_FROM :] for _, text in run[-3:])
    is_in_brackets = recent.rfind("(") > recent.rfind(")")
    is_open = is_in_brackets or bool(_UNFINISHED.search(end))
    is_item = bool(_LABEL.match(following))
    return is_full or is_open or (not is_item and (following[0].islower() or following[0] in "[("))
