"""Reading sentences that each make one statement."""

from collections.abc import Sequence

from quantmap.core.errors import QuantmapError
from quantmap.language.parsing import Parser
from quantmap.language.quantifying import ParsedSentence


def read_sentences(
    parser: Parser, sentences: Sequence[str]
) -> list[ParsedSentence | QuantmapError]:
    """Each sentence's reading, or its refusal."""
    found: list[ParsedSentence | QuantmapError] = []
    for sentence in sentences:
        try:
            found.append(parser.read(sentence))
        except QuantmapError as error:
            found.append(error)
    return found
