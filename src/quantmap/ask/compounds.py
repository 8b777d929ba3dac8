"""Answers to sentences about sets, and the kinds that bear out a simple one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from quantmap.ask.answerer import Answerer
from quantmap.ask.answers import ENTAILED, NONE, PREDICTED, Answers
from quantmap.ask.beliefs import Beliefs
from quantmap.ask.queries import Queries, each
from quantmap.ask.results import Generic, Statement, Verdict
from quantmap.ask.sets import Evaluation, clearest
from quantmap.core.errors import QuantmapError
from quantmap.language.claims import Reading
from quantmap.language.phrasing import listed_kinds, predicate_phrase, subject_phrase
from quantmap.logic.forms import ANYTHING, Claim, Formula, Is, atoms_of
from quantmap.quantifiers.scale import ALL, FEW, NO, QUANTIFIERS

COMBINED = "combined"  # the source of an answer that is worked out from several
INDEPENDENT = "the share takes the features to be independent within a kind"


def about_sets(
    answerer: Answerer, sentence: str, reading: Reading, context: str, is_generic: bool
) -> Generic:
    beliefs = Beliefs(answerer, context)
    if reading.stated == "only":
        reading = _among_alternatives(reading, beliefs)
    parts = [_checked(Evaluation.of(claim, beliefs)) for claim in reading.claims]
    together = replace(reading.claims[0], kinds=tuple(k for c in reading.claims for k in c.kinds))
    whole = Evaluation.of(together, beliefs) if parts[1:] else parts[0]
    statement = _statement(whole, together, all(part.is_known for part in parts))
    found = Generic(
        **vars(replace(statement, notes=[*reading.notes, *statement.notes])),
        sentence=sentence,
        negated=False,
        stated=reading.stated,
        witnesses=whole.examples[0],
        counterexamples=whole.examples[1],
        bounds=whole.bounds,
    )
    if is_generic:
        return found
    return Verdict(**vars(found), probability=float(np.prod([part.probability for part in parts])))


def kinds_that(
    answerer: Answerer, concepts: list[str], predicate: Formula, top: int
) -> list[Statement]:
    """The concepts that are known to have it, the highest share first."""
    beliefs = Beliefs(answerer, senses={name: name for name in concepts})
    everyone = _checked(Evaluation.of(Claim((), ANYTHING, predicate), beliefs, concepts))
    shares = everyone.sizes(predicate) * everyone.known_kinds
    found = []
    for row in np.argsort(-shares, kind="stable")[: min(top, np.count_nonzero(shares))]:
        own = {atom: belief.take([row]) for atom, belief in everyone.beliefs.items()}
        one = replace(everyone, kinds=[concepts[row]], beliefs=own, is_general=False)
        found.append(_statement(one, Claim((concepts[row],), ANYTHING, predicate), True))
    return sorted((each for each in found if each.quantifier != "no"), key=lambda each: -each.share)


def examples(
    answerer: Answerer, queries: Queries, answers: Answers
) -> Iterator[list[tuple[str, ...]]]:
    """For each answer, some kinds that have the feature and some that lack it. A labelled pair is
    borne out by labels alone, which needs no download."""
    under, labels = each(answerer.kinds.of, queries.concepts), answerer.table.labels
    for row, feature in enumerate(queries.features):
        if not (under[row] and answers.known[row]):
            yield [(), ()]
            continue
        kinds = answerer.kinds.meant(under[row], [feature])
        is_labelled = answerer.labelled(queries.take(np.array([row]))).quantifier[0] != NONE
        ask = answerer.labelled if is_labelled else answerer.own_answers
        found = ask(Queries.grid(kinds, [feature]))
        # What was too slight to refute "no" or "all" is not named against it.
        yield [
            clearest(labels, kinds, np.where(found.known & (found.quantifier != end), share, 0))
            * bool(answers.quantifier[row] != end)
            for end, share in ((NO, found.share), (ALL, 1 - found.share))
        ]


def _among_alternatives(reading: Reading, beliefs: Beliefs) -> Reading:
    """ "Only birds" sets birds against other animals, and not against pillows."""
    claim = reading.claims[0]
    named = [atom.kind for atom in atoms_of(claim.predicate) if isinstance(atom, Is)]
    widest = {beliefs.answerer.kinds.widest(kind) for kind in named}
    if len(widest) > 1 or not widest or not (kind := widest.pop()):
        return reading
    note = f"“only” is taken to compare them with other {listed_kinds([kind])}"
    return Reading((replace(claim, kinds=(kind,)),), reading.stated, (note,))


def _checked(found: Evaluation) -> Evaluation:
    if found.is_void:
        raise QuantmapError(f"there can be no {subject_phrase(found.claim)[0]}")
    for belief in () if found.is_settled else found.beliefs.values():
        if belief.is_blank.all() or (belief.is_blank.any() and not found.is_general):
            raise QuantmapError("; ".join(belief.notes[belief.is_blank][0]))
    return found


def _statement(found: Evaluation, claim: Claim, is_known: bool) -> Statement:
    (subject, is_singular), weights = subject_phrase(claim), found.source.answerer.table.weights
    answer = Answers.of(
        found.probabilities[None], weights, PREDICTED, share=np.array([found.share])
    )
    quantifier, said = int(answer.quantifier[0]), predicate_phrase(claim.predicate, is_singular)
    determiner = "little" if is_singular and quantifier == FEW else QUANTIFIERS[quantifier]
    text, notes = f"{determiner.capitalize()} {subject} {said}", list[str]()
    if claim.rival and found.claim.rival:
        other, rival = found.share_of(found.claim.rival), predicate_phrase(claim.rival, is_singular)
        way = "More" if found.share > other else "No more"
        text, notes = (
            f"{way} {subject} {said} than {rival}",
            [f"the shares are {found.share:.2f} and {other:.2f}"],
        )
    if not is_known:
        text = f"It is not known how {'much' if is_singular else 'many'} {subject} {said}"
    if found.is_general:
        notes.append(f"this ranges over {len(found.kinds):,} kinds, each of the same weight")
        apart = f"{found.left_out:,} more are left out as young, extinct, mythical or too broad"
        notes += [apart] * bool(found.left_out)
        guessed = len(found.kinds) - found.known_kinds.sum()
        notes += [f"{guessed:,} of them have only a guess, and are not named"] * bool(guessed)
    elif not found.is_settled:
        notes += dict.fromkeys(
            n for belief in found.beliefs.values() for each in belief.notes for n in each
        )
    if not (found.is_settled or found.sizes(ANYTHING).any()):
        notes.append(f"the model knows of no {subject}")
    notes += [INDEPENDENT] * (found.has_overlap and not found.is_settled)
    senses = found.source.answerer.senses
    named = [senses.name(found.source.senses.get(kind, kind)) for kind in claim.kinds]
    return Statement(
        claim.kinds[0] if len(claim.kinds) == 1 and claim.restriction == ANYTHING else subject,
        said,
        text,
        QUANTIFIERS[quantifier],
        found.share,
        dict(zip(QUANTIFIERS, found.probabilities.tolist(), strict=True)),
        float(answer.confidence[0]),
        ENTAILED if found.is_settled else COMBINED,
        notes,
        known=is_known,
        sense=", ".join(filter(None, named)) or None,
    )
