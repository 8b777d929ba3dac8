"""Finding the generics of running text, and answering each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from quantmap.core.errors import QuantmapError
from quantmap.core.progress import progress
from quantmap.corpus.formats import find_files
from quantmap.corpus.sentences import read_sentences
from quantmap.language.dependencies import read_long
from quantmap.model.answers import Occurrence
from quantmap.model.senses import Senses
from quantmap.model.sentences import answer_generics

FOUND = "found"
BATCH = 2000  # sentences


def find_generics(
    senses: Senses, paths: Sequence[Path], encoding: str, tally: Counter[str]
) -> Iterator[Occurrence]:
    files = find_files(paths, "text", encoding)
    places = (
        (str(file.path), *found)
        for file in files
        for found in read_sentences(file.path, file.encoding)
    )
    stream = iter(progress(places, "sentences"))
    while batch := list(islice(stream, BATCH)):
        readings = read_long(senses.answerer.parser, [sentence for *_, sentence in batch])
        tally.update(reading if isinstance(reading, str) else FOUND for reading in readings)
        found = [(p, r) for p, r in zip(batch, readings, strict=True) if not isinstance(r, str)]
        sentences = [place[-1] for place, _ in found]
        answers = answer_generics(
            senses, sentences, [r for _, r in found], "", must_know_word=False
        )
        for (place, reading), answer in zip(found, answers, strict=True):
            said = reading.negated, reading.stated
            if isinstance(answer, QuantmapError):
                yield Occurrence(*place, reading.concept, reading.feature, *said, None, str(answer))
            else:
                yield Occurrence(
                    *place, answer.concept, answer.feature, *said, answer, "; ".join(answer.notes)
                )
