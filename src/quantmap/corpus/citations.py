"""Taking citation and footnote marks out of prose."""

import re

from quantmap.corpus.omissions import Omissions
from quantmap.corpus.passages import Passage
from quantmap.language import morphology

_NUMBERS = r"\d{1,3}(?:[,–-]\d{1,3})*"
_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
_NAME = r"(?:(?:van|von|de|der)\s)*[A-ZÀ-ÞĀ-Ž][\w'’-]+"
_WORK = rf"""{_NAME}(?:(?:,|,?\s(?:and|&))?\s{_NAME}){{0,5}}(?:\set\sal\.?)?,?\s{_YEAR}
    (?:,\s{_YEAR})*(?:[,:]\s?(?:pp?\.\s?)?\d+(?:[–-]\d+)?)?"""
_WORKS = rf"(?:(?:see|e\.g\.|cf\.),?\s)?{_WORK}(?:;\s{_WORK})*"
_MARK = re.compile(
    rf"""
    (?:^|\s)?\[(?:
        \d{{1,3}}(?:\s?[,;–-]\s?\d{{1,3}})* | [a-z] | (?:note|nb)\s\d+       # [1, 2] [a] [note 3]
        | (?:\w+\s){{1,2}}needed | (?:by\s)?wh\w+\? | edit                   # Wikipedia's
        | \^[\w-]+ | @[^\[\]]+ | {_WORKS}                                    # [^note] [@key]
    )\](?:(?::\s?{_NUMBERS})(?=\s[A-Z\[]|\[|$))?                             # [1]: 23
    | \s?\({_WORKS}\)                                                        # (Lee et al., 2001)
    | (?:(?<=[^\W\d]{{3}})|(?<=[.,;!?”")]))                                  # not m² or 10³
        (?:[⁰¹²³⁴-⁹]+(?:[,˒⁻–-][⁰¹²³⁴-⁹]+)*|[†‡]+)
    | (?<=[a-z]{{3}}[.!?])(?<![Ff]ig\.)(?<![Vv]ol\.){_NUMBERS}(?=\s["“‘]?[A-Z]|$)  # shells.12 Geese
    | (?<=[a-z][.!?]["”’)]){_NUMBERS}(?=\s["“‘]?[A-Z]|$)
    | (?<=[a-z]{{3}}[,;]){_NUMBERS}(?=\s(?:and|but|or|which|while|whereas)\b)
    | \b(?P<word>[a-z]{{5,}}){_NUMBERS}(?=[.,;](?:\s|$))                     # feathers12.
    """,
    re.X,
)
_NOTE = re.compile(r"^\[\^?[\w-]+\]:\s", re.M)  # the label before a footnote's own text


def without_citations(passage: Passage, omissions: Omissions) -> Passage:
    passage = passage.without([found.span() for found in _NOTE.finditer(passage.text)])
    spans = []
    for found in _MARK.finditer(passage.text):
        start, end = found.span()
        if found["word"]:
            if not morphology.lemmas(found["word"]):
                continue
            start = found.end("word")
        elif passage.text[end : end + 1].isalpha():
            if passage.text[end].islower():  # [t]he, in a quotation
                continue
            start += passage.text[start].isspace()
        omissions.add("citation marks", passage.line_at(end - 1))
        spans.append((start, end))
    return passage.without(spans)
