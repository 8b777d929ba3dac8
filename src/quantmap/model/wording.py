"""A model's answers in English."""

import pandas as pd

from quantmap.language.inflection import Forms, concept_forms, predicate_forms
from quantmap.language.names import split_sense
from quantmap.language.statements import how_many, statement
from quantmap.model.answers import Statement
from quantmap.model.grid import Answerer, named
from quantmap.quantifiers.scale import QUANTIFIERS


def statements(answerer: Answerer, table: pd.DataFrame) -> list[Statement]:
    """One for each row of a grid."""
    found, tagged = [], sorted(concept for concept in answerer.concepts if concept.endswith(")"))
    for row in named(table).itertuples():
        notes = row.note.split("; ") if row.note else []
        if senses := [concept for concept in tagged if split_sense(concept)[0] == row.concept]:
            notes.append(f"the norms also have {', '.join(senses)}")
        forms = _forms(answerer, row.concept, row.feature)
        text = statement(QUANTIFIERS.index(row.quantifier), *forms)
        found.append(
            Statement(
                row.concept,
                row.feature,
                text if row.known else f"It is not known {how_many(*forms)}",
                row.quantifier,
                row.share,
                {quantifier: getattr(row, f"p_{quantifier}") for quantifier in QUANTIFIERS},
                row.confidence,
                row.source,
                notes,
                known=bool(row.known),
            )
        )
    return found


def question(answerer: Answerer, concept: str, feature: str) -> str:
    """For an annotator: "How many cats have whiskers?"."""
    return f"H{how_many(*_forms(answerer, concept, feature))[1:]}?"


def _forms(answerer: Answerer, concept: str, feature: str) -> tuple[Forms, Forms]:
    subjects, predicates = answerer.predictor.forms
    predicate = predicates.get(feature) or predicate_forms(
        answerer.predictor.norms.capitalised.get(feature, feature)
    )
    return subjects.get(concept) or concept_forms(concept), predicate
