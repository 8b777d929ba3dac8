"""Choosing the pairs to put to an annotator."""

from quantmap.ask.answerer import Answerer
from quantmap.ask.answers import PREDICTED
from quantmap.ask.describing import answered
from quantmap.ask.queries import Queries
from quantmap.core.errors import QuantmapError
from quantmap.mapping.active import most_uncertain

MOST_FOR_ONE = 1000  # pairs on one feature or concept


def suggest(
    answerer: Answerer, number: int, wording: str | None, concept: str | None
) -> list[tuple[str, str]]:
    if wording is not None and concept is not None:
        raise QuantmapError("name a feature or a concept, and not both")
    if (wording is not None or concept) and number > MOST_FOR_ONE:
        raise QuantmapError(f"ask for at most {MOST_FOR_ONE:,} pairs on one feature or concept")
    concepts, features = [concept] if concept else answerer.table.concepts, answerer.table.features
    if wording is not None:
        if not wording.strip():
            raise QuantmapError("name a feature")
        features = [answerer.parser.predicate(wording)[0]]
        if answerer.teacher:
            return [(name, features[0]) for name in answerer.teacher.anchors(features[0], number)]
    if concept and answerer.teacher:
        labelled_as = answerer.senses.labelled_as(concept)
        return [(concept, name) for name in answerer.teacher.questions(labelled_as, number)]

    answers = answerer.ask(queries := Queries.grid(concepts, features))
    if not answers.known.any():
        answered(answerer, queries)  # gives the reason, if none has an answer at all
    shape = len(concepts), len(features)
    is_open = (answers.source == PREDICTED).reshape(shape)
    cells = most_uncertain(answers.probabilities.reshape(*shape, -1), is_open, number)
    chosen = queries.take(cells @ [shape[1], 1])
    return list(zip(chosen.concepts, chosen.features, strict=True))
