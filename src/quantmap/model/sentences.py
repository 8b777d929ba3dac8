"""Answering sentences, many at once. A sentence that has no answer gives its error in its place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from quantmap.core.errors import QuantmapError
from quantmap.language import dependencies
from quantmap.language.parsing import Parser
from quantmap.language.quantifying import ParsedSentence
from quantmap.model.answers import Generic, Verdict
from quantmap.model.grid import PAIR, PREDICTED, Answerer
from quantmap.model.senses import Senses
from quantmap.model.wording import statements
from quantmap.quantifiers.logic import HOLDS, median_quantifier
from quantmap.quantifiers.scale import PROBABILITIES, QUANTIFIERS

if TYPE_CHECKING:
    from quantmap.context.utterances import Wording

SHORT = 6  # words
DOUBTED_FROM = 0.8  # the chance of "no" at which a generic's feature is taken not to apply
ON_TRUST = "this takes the sentence on trust: the feature may not apply"
BY_WORDING = "the model does not know this pair, so the guess is from the sentence's wording"
Reading = ParsedSentence | QuantmapError


def read(parser: Parser, sentences: Sequence[str]) -> list[Reading]:
    """The simple parser has the short sentences and those that it knows; spaCy has the rest."""
    found: list[Reading] = []
    for sentence in sentences:
        try:
            found.append(parser.read(sentence))
        except QuantmapError as error:
            found.append(error)
    hard = [
        place
        for place, (sentence, reading) in enumerate(zip(sentences, found, strict=True))
        if len(sentence.split()) > (3 if isinstance(reading, QuantmapError) else SHORT)
        if isinstance(reading, QuantmapError) or reading.feature not in parser.features
    ]
    if hard and dependencies.is_installed():
        long = dependencies.read_long(parser, [sentences[place] for place in hard])
        for place, reading in zip(hard, long, strict=True):
            found[place] = found[place] if isinstance(reading, str) else reading
    elif hard:
        for place in hard:
            if isinstance(found[place], QuantmapError):
                found[place] = QuantmapError(
                    f"{found[place]}. For long sentences, {dependencies.INSTALL}"
                )
    return found


def quantify(
    senses: Senses, sentences: Sequence[str], context: str = ""
) -> list[Generic | QuantmapError]:
    readings = [
        QuantmapError(f"{sentence!r} is not a generic; `check` says whether it holds")
        if isinstance(reading, ParsedSentence) and reading.individual
        else reading
        for sentence, reading in zip(
            sentences, read(senses.answerer.parser, sentences), strict=True
        )
    ]
    return answer_generics(senses, sentences, readings, context, must_know_word=True)


def answer_generics(
    senses: Senses,
    sentences: Sequence[str],
    readings: Sequence[Reading],
    context: str,
    must_know_word: bool,
) -> list[Generic | QuantmapError]:
    from quantmap.model.acceptability import acceptability

    answerer, asked = senses.answerer, _asked(sentences, readings)
    if asked.empty:
        return [reading for reading in readings if isinstance(reading, QuantmapError)]
    is_long = asked["sentence"].str.split().str.len() > SHORT
    may_guess = _may_guess(answerer, asked)
    is_natural = is_long | (not must_know_word)  # a sentence from prose, not a typed question
    is_beyond = is_natural & may_guess
    table = _pairs(senses, asked, context, ~is_beyond)
    _take_on_trust(answerer, table, asked)
    is_unanswered = (table["quantifier"] < 0) & is_natural
    is_unseen = ~table["known"] & (table["quantifier"] >= 0) & may_guess
    # That a feature which no concept is labelled on does not apply is too often wrong to be known.
    table["known"] &= ~may_guess
    if answerer.predictor.is_english:
        is_guess = (is_unanswered | (is_unseen & ~asked["negated"])) & (
            answerer.refusals(table) == ""
        )
        _guess_from_wording(answerer, table, asked[is_guess])
    table["acceptable"] = np.nan
    if (rows := (table["quantifier"] >= 0) & ~is_beyond & ~is_unanswered).any():
        # On the model's own share, and not on one that takes the sentence to be true.
        own = table[rows].assign(share=table["own_share"], p_no=table["own_p_no"])
        table.loc[rows, "acceptable"] = acceptability(
            answerer, own, asked["negated"][rows].to_numpy()
        )
    return _results(senses, table, sentences, readings)


def check(
    senses: Senses, sentences: Sequence[str], context: str = ""
) -> list[Generic | QuantmapError]:
    readings = [
        QuantmapError(
            f"{sentence!r} has no quantifier. Start it with all, most, some, few, no or this; "
            "or use `quantify` to find one"
        )
        if isinstance(reading, ParsedSentence)
        and reading.quantifier is None
        and not reading.individual
        else reading
        for sentence, reading in zip(
            sentences, read(senses.answerer.parser, sentences), strict=True
        )
    ]
    if (asked := _asked(sentences, readings)).empty:
        return [reading for reading in readings if isinstance(reading, QuantmapError)]
    table = _pairs(senses, asked, context, asked["concept"].notna()).assign(acceptable=np.nan)
    return [
        Verdict(**vars(found), probability=_holds(reading, found))
        if isinstance(found, Generic) and isinstance(reading, ParsedSentence)
        else found
        for found, reading in zip(
            _results(senses, table, sentences, readings), readings, strict=True
        )
    ]


def _holds(reading: ParsedSentence, found: Generic) -> float:
    if reading.quantifier is None:
        holds = 1 - found.share if reading.negated else found.share
    else:
        # All lack a feature where none has it, and most lack it where few have it.
        probabilities = np.array(list(found.probabilities.values()))
        holds = probabilities[:: -1 if reading.negated else 1] @ HOLDS[reading.quantifier]
    return float(np.clip(1 - holds if reading.denied else holds, 0, 1))


def _asked(sentences: Sequence[str], readings: Sequence[Reading]) -> pd.DataFrame:
    """A row for each sentence that was read, indexed by its place."""
    rows = {
        place: (found.concept, found.feature, found.negated, found.is_partial, sentences[place])
        for place, found in enumerate(readings)
        if isinstance(found, ParsedSentence)
    }
    return pd.DataFrame(
        list(rows.values()), list(rows), [*PAIR, "negated", "is_partial", "sentence"]
    )


def _may_guess(answerer: Answerer, asked: pd.DataFrame) -> pd.Series:
    """Whether no concept has a label on each feature, and the model can judge a sentence's wording."""
    is_new = pd.Series(answerer.predictor.is_english, asked.index) & ~answerer.is_shared(
        asked["feature"]
    )
    if is_new.any():
        is_new[is_new] = answerer.labels(asked[PAIR][is_new].to_numpy()) < 0
    if is_new.any():
        is_new &= ~asked["feature"].isin(answerer.predictor.norms.features)
    return is_new


def _pairs(senses: Senses, asked: pd.DataFrame, context: str, wanted: pd.Series) -> pd.DataFrame:
    """The model's answers on the `wanted` rows, in the senses that are meant. The others are blank."""
    table = asked[PAIR].assign(quantifier=-1, source=PREDICTED, known=False)
    table = table.assign(
        note=senses.answerer.refusals(table), **dict.fromkeys(["share", *PROBABILITIES], np.nan)
    )
    if (wanted := wanted & (table["note"] == "")).any():
        concepts, features, sentences = (list(asked[k][wanted]) for k in (*PAIR, "sentence"))
        if context.strip():
            concepts = senses.by_context(concepts, [context] * len(concepts))
        else:
            concepts = senses.by_sentence(concepts, features, sentences)
        found = senses.answerer.pairs(concepts, features, False, gold=True)
        table[wanted] = found[table.columns].set_axis(asked.index[wanted])
    return table.assign(
        own_share=table["share"],
        own_p_no=table["p_no"],
        known=table["known"] & ~asked["is_partial"],
    )


def _take_on_trust(answerer: Answerer, table: pd.DataFrame, asked: pd.DataFrame) -> None:
    """Whoever affirms a generic takes the feature to be relevant. A denial does not, and a model
    that learnt from dense "no" labels is believed over the sentence."""
    is_doubted = table["p_no"] > DOUBTED_FROM
    rows = (table["source"] == PREDICTED) & (table["quantifier"] >= 0) & ~asked["negated"]
    if answerer.predictor.norms.is_dense:
        rows &= ~is_doubted & ~table["feature"].isin(answerer.predictor.features)
    if rows.any():
        found = answerer.pairs(table["concept"][rows], table["feature"][rows], True, gold=True)
        was_known = table["known"] | (not answerer.predictor.norms.is_dense)
        columns = ["share", "quantifier", "known", *PROBABILITIES]
        table.loc[rows, columns] = found[columns].set_axis(table.index[rows])
        table["known"] &= was_known & ~asked["is_partial"]
        table.loc[rows & is_doubted, "note"] += f"; {ON_TRUST}"


@cache
def _wording() -> "Wording":
    from quantmap.context.utterances import FILES, Wording
    from quantmap.model.cache import fitted_part

    return fitted_part("wording", Wording, FILES, Wording.fit)


def _guess_from_wording(answerer: Answerer, table: pd.DataFrame, asked: pd.DataFrame) -> None:
    if asked.empty:
        return
    probabilities, weights = (
        _wording().probabilities(list(asked["sentence"])),
        answerer.predictor.norms.weights,
    )
    probabilities = np.where(asked[["negated"]], probabilities[:, ::-1], probabilities)
    shares = np.interp(
        probabilities @ np.arange(len(QUANTIFIERS)), range(len(QUANTIFIERS)), weights.array()
    )
    table.loc[asked.index, ["share", *PROBABILITIES]] = np.column_stack([shares, probabilities])
    table.loc[asked.index, "quantifier"] = median_quantifier(probabilities, shares, weights)
    table.loc[asked.index, ["known", "note"]] = False, BY_WORDING


def _results(
    senses: Senses, table: pd.DataFrame, sentences: Sequence[str], readings: Sequence[Reading]
) -> list[Generic | QuantmapError]:
    answered, notes = table[table["quantifier"] >= 0], table["note"].to_dict()
    said = dict(
        zip(
            answered.index,
            zip(statements(senses, answered), answered["acceptable"], strict=True),
            strict=True,
        )
    )
    results: list[Generic | QuantmapError] = []
    for place, reading in enumerate(readings):
        if isinstance(reading, QuantmapError) or place not in said:
            results.append(
                reading if isinstance(reading, QuantmapError) else QuantmapError(notes[place])
            )
            continue
        found, acceptable = said[place]
        found = replace(found, notes=[*reading.notes, *found.notes])
        results.append(
            Generic(
                **vars(found),
                sentence=sentences[place],
                negated=reading.negated,
                stated=reading.stated,
                acceptable=None if np.isnan(acceptable) else acceptable,
            )
        )
    return results
