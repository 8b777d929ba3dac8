"""Quantified statements in English."""

from quantmap.language.inflection import Forms, takes_singular
from quantmap.quantifiers.scale import FEW, NO, QUANTIFIERS


def statement(quantifier: int, subject: Forms, predicate: Forms) -> str:
    """`All cats are mammals`, `No snail flies`, `Little rice is black`."""
    plural = bool(quantifier != NO)
    singular_verb = takes_singular(subject, plural)
    determiner = "little" if quantifier == FEW and singular_verb else QUANTIFIERS[quantifier]
    return f"{determiner.capitalize()} {subject[plural]} {predicate[not singular_verb]}"


def how_many(subject: Forms, predicate: Forms) -> str:
    """`how many cats are mammals`, `how much rice is black`."""
    is_mass = takes_singular(subject, True)
    return f"how {'much' if is_mass else 'many'} {subject.plural} {predicate[not is_mass]}"
