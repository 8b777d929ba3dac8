"""An e-book without the notices and licence that Project Gutenberg puts around it."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from quantmap.corpus.omissions import Line, Omissions

LONGEST_HEADER = 1000  # lines
LICENCE = "lines of Project Gutenberg's header and licence"
# The oldest books have the licence in front, and call it the small print.
_START = re.compile(
    r"\W*(?:\*\s*START\s+OF\s+TH(?:E|IS)\s+(?:COPYRIGHTED\s+)?PROJECT\s+GUTENBERG"
    r"|\*END\W+THE\s+SMALL\s+PRINT)",
    re.I,
)
_END = re.compile(
    r"\W*END\s+OF\s+(?:TH(?:E|IS)\s+)?(?:COPYRIGHTED\s+)?PROJECT\s+GUTENBERG(?:['’]s|\s+E-?(?:BOOK|TEXT))",
    re.I,
)


def without_licence(lines: Iterator[Line], omissions: Omissions) -> Iterator[Line]:
    """The wrapper's lines are made blank. A file may hold several books."""
    head = list(islice(lines, LONGEST_HEADER))
    first_mark = next((line for _, line in head if _START.match(line) or _END.match(line)), "")
    is_outside = bool(_START.match(first_mark))
    for number, line in chain(head, lines):
        is_start = bool(_START.match(line))
        is_outside = is_outside or is_start or bool(_END.match(line))
        if is_outside and line.strip():
            omissions.add(LICENCE, number)
        yield number, "" if is_outside else line
        is_outside = is_outside and not is_start
