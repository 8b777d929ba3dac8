"""A model's answers in English."""

import pandas as pd

from quantmap.language.inflection import Forms, concept_forms, predicate_forms
from quantmap.language.statements import how_many, statement
from quantmap.model.answers import Statement
from quantmap.model.grid import Answerer, named
from quantmap.model.senses import Senses
from quantmap.quantifiers.scale import QUANTIFIERS


def statements(senses: Senses, table: pd.DataFrame) -> list[Statement]:
    """One for each row of a grid."""
    found, answerer = [], senses.answerer
    names = {concept: senses.name(concept) for concept in table["concept"].unique()}
    for row in named(table).itertuples():
        notes = [note for note in row.note.split("; ") if note]
        if others := senses.others(row.concept):
            taken = f"{row.concept} is taken in its {names[row.concept]} sense, and "
            is_named = names[row.concept] and "(" not in row.concept
            notes.append(f"{taken if is_named else ''}the norms also have {', '.join(others)}")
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
                sense=names[row.concept],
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
