"""Splitting a passage into sentences, inside quoted speech too."""

import re
from collections.abc import Iterator

import sentencex

from quantmap.corpus.omissions import Line
from quantmap.corpus.passages import SOFT_HYPHEN, Passage, Span

PIECE = 10_000  # characters; the splitter's time grows faster than a paragraph's length
_MARKS = "\"“”„«»'‘’‚‹›`"
_QUOTE = re.compile(rf"[\"“”„«»‹›]|(?<!\w)[{_MARKS}]|[{_MARKS}](?!\w)")  # and no apostrophe
_ASIDE = re.compile(r"(?:^|(?<=[.!?] ))\(([^()]*[.!?] ?)\)")  # whole sentences in brackets
_CRY = re.compile(rf"!(?=[{_MARKS}]+ [a-z])")  # shout "Stop!" when
_INSIDE = '[^"“”„«»]'
_SAID = """said says wrote writes told tells cried replied answered explained explains added adds
    whispered shouted remarked noted notes observed declared continued""".split()
# Where speech is cut from its frame, which would mislead the parser.
_SPEECH = re.compile(
    rf"""
    [,:]\ (?=[{_MARKS}]+[A-Z]\S*\ {_INSIDE}*[.!?]$)  # He said, | "Owls fly."
    | \?[{_MARKS}]+,?\                               # "Do owls fly?" | he asked.
    | (?:[,!][{_MARKS}]+|[{_MARKS}],)\               # "Owls fly," | he said.
      (?=(?:[\w.]+\ ){{0,3}}(?:{"|".join(_SAID)})\b{_INSIDE}*$)
    """,
    re.X,
)


def split(passage: Passage) -> Iterator[Line]:
    text = passage.text.replace("\n", " ").replace(SOFT_HYPHEN, " ")
    # The splitter never cuts between quotation marks or brackets, so it is not shown them.
    masked = _ASIDE.sub(r" \1 ", _QUOTE.sub(" ", _CRY.sub(",", text)))
    for start, end in _spans(masked):
        cuts = [found.end() for found in _SPEECH.finditer(text, start, end)]
        for first, last in zip([start, *cuts], [*cuts, end], strict=True):
            if sentence := _quoted(text, masked, first, last):
                yield passage.line_at(last - len(masked[first:last].lstrip())), sentence


def _spans(text: str) -> Iterator[Span]:
    position = 0
    while position < len(text):
        limit = position + PIECE
        found = list(filter(None, map(str.strip, sentencex.segment("en", text[position:limit]))))
        is_last = limit >= len(text)
        for sentence in found[:-1] if found[1:] and not is_last else found:
            start = max(position, text.find(sentence, position))
            position = start + len(sentence)
            yield start, position
        if is_last:
            break
        position = position if found else limit


def _quoted(text: str, masked: str, start: int, end: int) -> str:
    """The sentence keeps a mark at its edge only if that may pair with one inside it."""
    bare = masked[start:end]
    start, end = start + len(bare) - len(bare.lstrip()), start + len(bare.rstrip())
    if closed := re.fullmatch(rf"({_INSIDE}+)[{_MARKS}],", text[start:end]):
        return closed[1] + "," * closed[1][-1].isalnum()
    if _QUOTE.search(text[start:end]):
        start -= start > 0 and text[start - 1] in _MARKS
        end += end < len(text) and text[end] in _MARKS
    return text[start:end]
