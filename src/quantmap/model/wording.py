"""A model's answers in English."""

import pandas as pd

from quantmap.language.inflection import concept_forms, predicate_forms
from quantmap.language.names import split_sense
from quantmap.language.statements import statement
from quantmap.model.answers import Statement
from quantmap.model.fitted import Fitted
from quantmap.model.grid import named
from quantmap.quantifiers.scale import MOST, QUANTIFIERS


def statements(fitted: Fitted, table: pd.DataFrame) -> list[Statement]:
    """One for each row of a grid."""
    found = []
    for row in named(table).itertuples():
        notes = row.note.split("; ") if row.note else []
        senses = [c for c in fitted.concept_forms if split_sense(c)[0] == row.concept != c]
        if senses:
            notes.append(f"the norms also have {', '.join(senses)}")
        found.append(
            Statement(
                row.concept,
                row.feature,
                _say(fitted, QUANTIFIERS.index(row.quantifier), row.concept, row.feature),
                row.quantifier,
                row.share,
                {quantifier: getattr(row, f"p_{quantifier}") for quantifier in QUANTIFIERS},
                min(row.confidence, 1.0),
                row.source,
                notes,
            )
        )
    return found


def question(fitted: Fitted, concept: str, feature: str) -> str:
    """For an annotator: "How many cats have whiskers?"."""
    return f"{_say(fitted, MOST, concept, feature).replace('Most', 'How many', 1)}?"


def _say(fitted: Fitted, quantifier: int, concept: str, feature: str) -> str:
    subject = fitted.concept_forms.get(concept) or concept_forms(concept)
    predicate = fitted.feature_forms.get(feature) or predicate_forms(feature)
    return statement(quantifier, subject, predicate)
