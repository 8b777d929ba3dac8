"""Answering sentences, many at once. A sentence that has no answer gives its error in its place."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quantmap.ask.acceptability import acceptability
from quantmap.ask.answerer import Answerer
from quantmap.ask.answers import NONE
from quantmap.ask.compounds import about_sets, examples
from quantmap.ask.queries import Queries
from quantmap.ask.results import Generic, Verdict
from quantmap.ask.wording import statement_fields
from quantmap.core.arrays import objects
from quantmap.core.errors import QuantmapError
from quantmap.language.claims import ClaimReader, Reading
from quantmap.language.quantifying import ParsedSentence

Result = Generic | QuantmapError


def ask_sentences(
    answerer: Answerer,
    sentences: Sequence[str],
    is_generic: bool,
    context: str = "",
    given_relevant: bool | None = None,
) -> list[Result]:
    """For `quantify` if `is_generic`, and else for `check`."""
    reader, results, readings = ClaimReader(answerer.parser), dict[int, Result](), {}
    for place, sentence in enumerate(sentences):
        try:
            readings[place] = _suited(sentence, reader.read(sentence), is_generic)
        except QuantmapError as error:
            results[place] = error
    pairs = {place: (sentences[place], r.pair) for place, r in readings.items() if r.pair}
    found = ask_pairs(answerer, list(pairs.values()), is_generic, context, given_relevant)
    results |= zip(pairs, found, strict=True)
    for place, reading in readings.items():
        # A model may know the kinds of bird, and have no vector for the word.
        if not reading.pair or (
            isinstance(results[place], QuantmapError) and answerer.kinds.of(reading.pair.concept)
        ):
            try:
                results[place] = about_sets(
                    answerer, sentences[place], reading, context, is_generic
                )
            except QuantmapError as error:
                results[place] = error
    return [results[place] for place in range(len(sentences))]


def _suited(sentence: str, reading: Reading, is_generic: bool) -> Reading:
    if is_generic and reading.claims[0].name:
        raise QuantmapError(f"{sentence!r} is not a generic; `check` says whether it holds")
    if not (is_generic or reading.stated or reading.claims[0].name):
        raise QuantmapError(
            f"{sentence!r} has no quantifier. Start it with all, most, some, few, no or this; "
            "or use `quantify` to find one"
        )
    return reading


def ask_pairs(
    answerer: Answerer,
    read: Sequence[tuple[str, ParsedSentence]],
    is_generic: bool = True,
    context: str = "",
    given_relevant: bool | None = None,
) -> list[Result]:
    """The answer is about the feature itself. Whoever denies one does not take it to be relevant."""
    pairs = [pair for _, pair in read]
    negated = np.array([pair.negated for pair in pairs], bool)
    is_trusted = answerer.table.takes_on_trust if given_relevant is None else given_relevant
    queries = Queries.of(
        (pair.concept for pair in pairs),
        (pair.feature for pair in pairs),
        ~negated & (is_generic and is_trusted),
    )
    queries = answerer.settle(replace(queries, notes=objects(p.notes for p in pairs)), context)
    answers = answerer.ask(queries)

    is_blank, results = answers.quantifier == NONE, dict[int, Result]()
    for row in np.flatnonzero(is_blank).tolist():
        results[row] = QuantmapError("; ".join(answers.notes[row]))
    rows = np.flatnonzero(~is_blank)
    queries, answers = queries.take(rows), answers.take(rows)
    acceptable = np.full(len(rows), np.nan)
    if is_generic and len(rows):
        acceptable = acceptability(answerer, queries, answers, negated[rows])
    said = statement_fields(answerer, queries, answers, queries.concepts)
    for row, fields, would_say, (has, lacks) in zip(
        rows.tolist(), said, acceptable.tolist(), examples(answerer, queries, answers), strict=True
    ):
        sentence, pair = read[row]
        fields |= {"sentence": sentence, "negated": pair.negated, "stated": pair.stated}
        fields |= {"witnesses": has, "counterexamples": lacks}
        if is_generic:
            results[row] = Generic(**fields, acceptable=None if np.isnan(would_say) else would_say)
        else:
            chance = _probability(pair, fields["share"], fields["probabilities"])
            results[row] = Verdict(**fields, probability=chance)
    return [results[row] for row in range(len(read))]


def _probability(pair: ParsedSentence, share: float, probabilities: dict[str, float]) -> float:
    if pair.holds is None:  # of one individual
        return 1 - share if pair.negated else share
    chances = list(probabilities.values())
    return min(1.0, sum((chances[quantifier] for quantifier in pair.holds), 0.0))
