"""Finding the generics of running text, and answering each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from quantmap.ask.answerer import Answerer
from quantmap.ask.results import Occurrence
from quantmap.ask.sentences import ask_pairs
from quantmap.core.errors import QuantmapError
from quantmap.core.progress import progress
from quantmap.corpus.formats import find_files
from quantmap.corpus.sentences import read_sentences
from quantmap.language.dependencies import read_long

FOUND = "found"
BATCH = 2000  # sentences


def find_generics(
    answerer: Answerer, paths: Sequence[Path], encoding: str, tally: Counter[str]
) -> Iterator[Occurrence]:
    files = find_files(paths, "text", encoding)
    places = (
        (str(file.path), *found)
        for file in files
        for found in read_sentences(file.path, file.encoding)
    )
    stream = iter(progress(places, "sentences"))
    while batch := list(islice(stream, BATCH)):
        readings = read_long(answerer.parser, [sentence for *_, sentence in batch])
        tally.update(reading if isinstance(reading, str) else FOUND for reading in readings)
        read = (each for each in zip(batch, readings, strict=True) if not isinstance(each[1], str))
        rows = [(place, row) for place, found in read for row in found if not isinstance(row, str)]
        answers = ask_pairs(answerer, [(place[-1], row) for place, row in rows])
        for (place, row), found in zip(rows, answers, strict=True):
            said = row.negated, row.stated
            if isinstance(found, QuantmapError):
                yield Occurrence(*place, row.concept, row.feature, *said, None, str(found))
            else:
                yield Occurrence(
                    *place, found.concept, found.feature, *said, found, "; ".join(found.notes)
                )
