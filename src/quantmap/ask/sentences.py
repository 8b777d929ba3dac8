"""Answering sentences, many at once. A sentence that has no answer gives its error in its place."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quantmap.ask.acceptability import acceptability
from quantmap.ask.answerer import Answerer
from quantmap.ask.answers import NONE
from quantmap.ask.queries import Queries
from quantmap.ask.results import Generic, Verdict
from quantmap.ask.wording import statement_fields
from quantmap.core.arrays import objects
from quantmap.core.errors import QuantmapError
from quantmap.language.quantifying import ParsedSentence
from quantmap.language.sentences import read_sentences

Reading = ParsedSentence | QuantmapError
Result = Generic | QuantmapError


def quantify(
    answerer: Answerer,
    sentences: Sequence[str],
    context: str = "",
    given_relevant: bool | None = None,
) -> list[Result]:
    readings = [
        QuantmapError(f"{sentence!r} is not a generic; `check` says whether it holds")
        if isinstance(reading, ParsedSentence) and reading.individual
        else reading
        for sentence, reading in zip(
            sentences, read_sentences(answerer.parser, sentences), strict=True
        )
    ]
    return answer(answerer, sentences, readings, context, given_relevant)


def check(answerer: Answerer, sentences: Sequence[str], context: str = "") -> list[Result]:
    readings = [
        QuantmapError(
            f"{sentence!r} has no quantifier. Start it with all, most, some, few, no or this; "
            "or use `quantify` to find one"
        )
        if isinstance(reading, ParsedSentence) and reading.holds is None and not reading.individual
        else reading
        for sentence, reading in zip(
            sentences, read_sentences(answerer.parser, sentences), strict=True
        )
    ]
    found = answer(answerer, sentences, readings, context, given_relevant=False, is_generic=False)
    return [
        Verdict(**vars(each), probability=_probability(reading, each))
        if isinstance(each, Generic) and isinstance(reading, ParsedSentence)
        else each
        for each, reading in zip(found, readings, strict=True)
    ]


def answer(
    answerer: Answerer,
    sentences: Sequence[str],
    readings: Sequence[Reading],
    context: str = "",
    given_relevant: bool | None = None,
    is_generic: bool = True,
) -> list[Result]:
    """The answer is about the feature itself. Whoever denies one does not take it to be relevant."""
    read = {place: each for place, each in enumerate(readings) if isinstance(each, ParsedSentence)}
    negated = np.array([each.negated for each in read.values()], bool)
    queries = Queries.of(
        (each.concept for each in read.values()),
        (each.feature for each in read.values()),
        ~negated & (answerer.table.takes_on_trust if given_relevant is None else given_relevant),
    )
    queries = answerer.settle(
        replace(queries, notes=objects(e.notes for e in read.values())), context
    )
    answers, places = answerer.ask(queries), np.array(list(read), int)

    results: dict[int, Result] = {
        p: e for p, e in enumerate(readings) if isinstance(e, QuantmapError)
    }
    blank = answers.quantifier == NONE
    for place, notes in zip(places[blank], answers.notes[blank], strict=True):
        results[place] = QuantmapError("; ".join(notes))
    queries, answers = queries.take(~blank), answers.take(~blank)
    acceptable = objects([None]).repeat(len(queries))
    if is_generic and len(queries):
        acceptable[:] = acceptability(answerer, queries, answers, negated[~blank]).tolist()
    said = statement_fields(answerer, queries, answers, queries.concepts)
    for place, fields, would_say in zip(places[~blank], said, acceptable, strict=True):
        how = {
            "negated": read[place].negated,
            "stated": read[place].stated,
            "acceptable": would_say,
        }
        results[place] = Generic(**fields, sentence=sentences[place], **how)
    return [results[place] for place in range(len(readings))]


def _probability(reading: ParsedSentence, found: Generic) -> float:
    if reading.holds is None:  # of one individual
        return 1 - found.share if reading.negated else found.share
    probabilities = list(found.probabilities.values())
    return min(1.0, sum((probabilities[quantifier] for quantifier in reading.holds), 0.0))
