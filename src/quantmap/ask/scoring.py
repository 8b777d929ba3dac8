"""Putting the pairs of some norms to a model, so that its answers can be scored."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from quantmap.ask.answerer import Answerer
from quantmap.ask.answers import NONE
from quantmap.core.arrays import places
from quantmap.core.errors import QuantmapError
from quantmap.evaluation.baselines import training_baselines
from quantmap.evaluation.judgements import Evaluation, choose_question, score_answers
from quantmap.evaluation.splits import draw
from quantmap.files import storage
from quantmap.language.names import split_sense
from quantmap.model.fitted import Fitted
from quantmap.norms.norms import Norms


def evaluate(
    answerer: Answerer, norms: Norms, given_relevant: bool | None, types: Mapping[str, str]
) -> Evaluation:
    question = choose_question(norms, given_relevant)
    answers = _ask(answerer, norms, question[0])
    return _score(answers, norms, answerer.read_norms().types, types, question)


def evaluate_held_out(
    fitted: Fitted, sets: Sequence[Norms], folds: int, embedders: Sequence[Path] = ()
) -> list[Evaluation]:
    """Each concept is answered by a model that was trained again without that concept's fold."""
    from quantmap.model.training import refit_without

    whole = Answerer.of(fitted)
    # A word is held out in all its senses, since what is asked of it may choose any.
    own = [
        norms.pairs["concept"].map(
            {
                c: split_sense(whole.senses.labelled_as(whole.parser.concept(c)))[0]
                for c in norms.concepts
            }
        )
        for norms in sets
    ]
    fold_of = {name: int(draw(name) * folds) for concepts in own for name in concepts.unique()}
    questions = [choose_question(norms, None) for norms in sets]
    parts: list[list[pd.DataFrame]] = [[] for _ in sets]
    for fold in range(folds):
        held_out = [name for name, number in fold_of.items() if number == fold]
        senses = [
            name for name in fitted.table.concepts if fold_of.get(split_sense(name)[0]) == fold
        ]
        answerer = Answerer.of(refit_without(fitted, senses), embedders)
        for norms, concepts, question, answers in zip(sets, own, questions, parts, strict=True):
            if (taken := concepts.isin(held_out).to_numpy()).any():
                found = _ask(answerer, norms.where(taken), question[0])
                answers.append(found.set_axis(np.flatnonzero(taken)))
    return [
        _score(pd.concat(answers).sort_index(), norms, fitted.norms.types, {}, question)
        for norms, question, answers in zip(sets, questions, parts, strict=True)
    ]


def save_evaluations(evaluations: Mapping[str, Evaluation], folder: Path) -> None:
    with storage.writing(folder, "scores") as draft:
        plain = {name: found.to_dict() for name, found in evaluations.items()}
        storage.write_json(draft.path / "evaluations.json", plain)


def _ask(answerer: Answerer, norms: Norms, given_relevant: bool) -> pd.DataFrame:
    pairs, table = norms.pairs, answerer.table
    queries = answerer.read(pairs["concept"], pairs["feature"], given_relevant=given_relevant)
    answers = answerer.ask(queries, use_labels=False)
    is_trained = answerer.labelled(queries).quantifier != NONE
    baselines = training_baselines(answerer.read_norms(), queries.features, given_relevant)
    return pairs[["concept", "feature"]].assign(
        **{
            name: np.where(queries.negated, 1 - shares, shares).round(12)
            for name, shares in baselines.items()
        },
        share=answers.share,
        quantifier=answers.quantifier,
        known=answers.known,
        notes=answers.notes,
        base_feature=queries.features,
        trained_pair=is_trained,
        seen_concept=places(table.concepts, map(answerer.senses.labelled_as, queries.concepts))
        >= 0,
        seen_feature=(places([*table.features, *table.judged], queries.features) >= 0) | is_trained,
    )


def _score(
    answers: pd.DataFrame,
    norms: Norms,
    own_types: Mapping[str, str],
    types: Mapping[str, str],
    question: tuple[bool, str],
) -> Evaluation:
    skipped, notes = answers[answers["quantifier"] < 0], []
    if len(skipped):
        said = f"{len(skipped):,} of {len(answers):,} pairs have no answer"
        said += f" and are left out (first: {'; '.join(skipped['notes'].iloc[0])})"
        if len(skipped) == len(answers):
            raise QuantmapError(f"nothing to score: {said}")
        notes.append(said)
    if not (types := types or norms.types):  # then those that the model's own norms give
        names = answers[["feature", "base_feature"]].drop_duplicates().to_numpy()
        types = {asked: own_types[own] for asked, own in names if own in own_types}
    return score_answers(answers, norms, types, question, notes)
