"""Reading the sentences of an argument together, so that a term is the same term in each."""

import re
from dataclasses import replace
from typing import Any

from quantmap.core.errors import QuantmapError
from quantmap.language.claims import ClaimReader
from quantmap.language.connectives import PredicateReader
from quantmap.language.inflection import concept_forms
from quantmap.language.names import normalise
from quantmap.language.parsing import Parser
from quantmap.logic.forms import Claim, Formula, Has, Is, atoms_of, replaced

_BEFORE = "all|some|no|most|few|many|every|each|only|more|fewer|are|is|not|an?|and|n?or|of|n?either|both|than"
_AFTER = "is|are|and|n?or|but|that|which|than|do|does|have|has|can"
# A letter that stands for a kind, as in "All A are B". It is read as the noun `a-kinds`.
_LETTER = re.compile(
    rf"(?:(?i:\b({_BEFORE}) )|^(?=\S+ are ))([A-Z](?=s\b|['’]s|\b(?![-'’]))|[a-z](?![\w'’-]))(?:['’]?s)?"
    rf"(?(1)(?=[.!?,]|\s*$|(?i: (?:{_AFTER})\b)|(?<=[B-Z]) [a-z]))"
)
_AS_READ = re.compile(r"\b([a-z])-kinds?\b", re.IGNORECASE)


def read_argument(parser: Parser, sentences: list[str]) -> list[tuple[Claim, ...]]:
    names, found = set[str](), []
    for sentence in sentences:
        spelt, count = " ".join(sentence.split()), 1
        while count:  # each match takes the word before it, which may be the last one's letter
            spelt, count = _LETTER.subn(
                lambda m: f"{m[1] or ''} {m[2].lower()}-kinds".lstrip(), spelt, 1
            )
        try:
            found.append(ClaimReader(parser, names).read(spelt).claims)
        except QuantmapError as error:
            raise QuantmapError(with_letters(str(error))) from None
        names |= {claim.name for claim in found[-1] if claim.name and not claim.kinds}
    kinds, same = _terms(parser, [claim for claims in found for claim in claims])

    def unified(claim: Claim) -> Claim:
        restriction, predicate = (replaced(f, same) for f in (claim.restriction, claim.predicate))
        return replace(
            claim,
            kinds=tuple(map(kinds.__getitem__, claim.kinds)),
            restriction=restriction,
            predicate=predicate,
            rival=claim.rival and replaced(claim.rival, same),
        )

    return [tuple(map(unified, claims)) for claims in found]


def _terms(parser: Parser, claims: list[Claim]) -> tuple[dict[str, str], dict[Any, Formula]]:
    """The kind that each subject stands for, and the predicates that name one of those."""
    kinds = {kind: kind for claim in claims for kind in claim.kinds}
    same: dict[Any, Formula] = {}
    for kind in kinds:
        plural = (forms := concept_forms(kind)).plural
        # A model may have a concept in the plural, as with `bacteria`.
        if (other := parser.concept(plural)) in kinds and concept_forms(other) == forms:
            kinds[kind] = other
        # It may reword a predicate, as "are garments" to `is_clothing`.
        atom = PredicateReader(parser).atom(feature := parser.predicate(f"are {plural}")[0])
        if not (isinstance(atom, Is) and atom.kind in kinds):
            same.setdefault(atom, Is(kinds[kind], feature))
        same[Has(f"is_{normalise(forms.singular)}")] = Is(kinds[kind])
    for atom in atoms_of(*(formula for claim in claims for formula in claim.formulas)):
        if isinstance(atom, Is):
            if kinds.get(atom.kind, atom.kind) != atom.kind:
                same[atom] = replace(atom, kind=kinds[atom.kind])
        elif atom.feature.startswith("is_"):  # "are bar" names a kind, if bar is a subject anywhere
            kind = parser.concept(atom.feature[3:])
            if kind in kinds or _AS_READ.fullmatch(kind):
                same[atom] = Is(kinds.get(kind, kind))
    return kinds, same


def with_letters(text: str) -> str:
    return _AS_READ.sub(lambda found: found[1].upper(), text)
