"""Finding generic sentences of the types that experiments contrast."""

import logging
import re
from typing import Annotated, Self, get_args

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeInt, model_validator

from quantmap.ask import acceptability
from quantmap.ask.answerer import Answerer
from quantmap.ask.beliefs import LOWS, Beliefs
from quantmap.ask.queries import Queries, each
from quantmap.ask.sentences import ask_sentences
from quantmap.ask.stimulus_types import StimulusType
from quantmap.ask.wording import generic
from quantmap.core.arrays import objects
from quantmap.core.errors import QuantmapError
from quantmap.core.settings import Settings
from quantmap.language.names import split_sense
from quantmap.logic.forms import Is
from quantmap.model.labels import Labels
from quantmap.quantifiers.scale import MOST, NO, SOME

Share = Annotated[float, Field(ge=0, le=1)]
TOLERANCE = 0.05  # between the shares of a matched set
CLEAR = 0.2  # how far from even the odds of accepting a sentence must be
# A striking feature is a harm that the subject does (Leslie 2008).
_HARM = re.compile(
    "(can_)?(attack|bite|sting|kill|maul|injure|poison|infect|explode|trample|gore|destroy|damage)s?"
    "(_(people|humans|swimmers|children|livestock|crops|homes|buildings|[a-z]*_?(skin|health)))?"
    "|(can_)?(cause|carry|carrie|spread|transmit|trigger|start)s?_([a-z]+_)?(accidents|addiction"
    "|allerg[a-z]+|cancer|damage|deaths?|diseases?|fever|fires|floods|illness(es)?|infections?"
    "|injur[a-z]+|malaria|plague|poisoning|rabies|salmonella|virus(es)?)"
    "|(is|can_be)_(addictive|dangerous.*|deadly|fatal|lethal|poisonous|toxic.*|venomous)"
)
SPARE = 4  # times as many are read back as are wanted
log = logging.getLogger(__name__)


class Wanted(Settings):
    types: list[StimulusType]
    number: Annotated[int, Field(ge=1, le=1000)]
    share: tuple[Share, Share]
    distinctiveness: tuple[Share, Share]
    match: bool
    seed: NonNegativeInt

    @model_validator(mode="after")
    def _are_ranges(self) -> Self:
        if self.share[0] > self.share[1] or self.distinctiveness[0] > self.distinctiveness[1]:
            raise ValueError("give the least of a range first")
        return self


def find_stimuli(answerer: Answerer, wanted: Wanted, kind: str | None) -> pd.DataFrame:
    if not answerer.table.spelling.is_english:
        raise QuantmapError("stimuli are written in English, and this model is of another language")
    types = list(dict.fromkeys(wanted.types or get_args(StimulusType)))
    pairs = _typed(answerer, _candidates(answerer, kind, wanted.seed))
    pairs = pairs[
        pairs["share"].between(*wanted.share)
        & pairs["distinctiveness"].between(*wanted.distinctiveness)
    ]
    pools = {name: _varied(pairs[pairs["type"] == name]) for name in types}
    if wanted.match:
        chosen = _matched(pools, SPARE * wanted.number)
    else:
        chosen = pd.concat([pool[: SPARE * wanted.number] for pool in pools.values()])
    chosen = _read_back(answerer, chosen)
    if wanted.match:
        chosen = chosen[chosen.groupby("set")["type"].transform("size") == len(types)]
        chosen = chosen.assign(set=chosen["set"].factorize()[0] + 1).query("set <= @wanted.number")
    else:
        chosen = chosen.groupby("type").head(wanted.number)
    if chosen.empty:
        raise QuantmapError("no known pair is of those types, with that share and distinctiveness")
    for name in types:
        if (count := (chosen["type"] == name).sum()) < wanted.number:
            log.warning(f"only {count:,} of the {wanted.number:,} {name} sentences were found")
    columns = "type sentence concept feature share quantifier distinctiveness acceptable source"
    return chosen[["set"] * wanted.match + columns.split()].reset_index(drop=True)


def _candidates(answerer: Answerer, kind: str | None, seed: int) -> pd.DataFrame:
    """Labelled pairs, shuffled, with familiar subjects and listed features first, and no homonyms."""
    parts, random = [], np.random.default_rng(seed)
    for labels in filter(None, (answerer.own_labels, answerer.table.labels)):
        rows, columns = np.divmod(labels.cells, len(labels.features))
        is_listed = labels.listed[labels.kinds]
        # Most labels are an idle "no", of which a few are enough.
        kept = (
            is_listed
            | (labels.quantifier[labels.kinds] > NO)
            | (random.random(len(rows)) < 2e4 / len(rows))
        )
        # A feature that few concepts were asked would seem distinctive, whatever it is.
        is_asked = labels.is_main | labels.is_judged | (labels is answerer.own_labels)
        is_asked |= not labels.is_judged.any()
        homonyms = {split_sense(name)[0] for name in labels.concepts if split_sense(name)[1]}
        is_plain = ~np.isin([split_sense(name)[0] for name in labels.concepts], list(homonyms))
        kept &= (_are_of(answerer, labels, kind) & is_plain)[rows] & is_asked[columns]
        kept &= labels.is_main[columns] | is_listed | (labels.quantifier[labels.kinds] > NO)
        rows, columns, entries = rows[kept], columns[kept], labels.kinds[kept]
        familiarity = pd.Series(labels.familiarity(labels.concepts)).rank(pct=True).to_numpy()[rows]
        found = {
            "concept": objects(labels.concepts)[rows],
            "feature": objects(labels.features)[columns],
            "share": labels.share[entries],
            "step": labels.quantifier[entries],
            "doubt": labels.probabilities[entries, NO],
            "order": random.exponential(size=len(rows))
            / (familiarity**4 * (1 + 30 * is_listed[kept])),
        }
        parts.append(pd.DataFrame(found).astype({"concept": object, "feature": object}))
    return (
        pd.concat(parts)
        .drop_duplicates(["concept", "feature"])
        .sort_values("order", ignore_index=True)
    )


def _are_of(answerer: Answerer, labels: Labels, kind: str | None) -> np.ndarray:
    if kind is None:
        return np.ones(len(labels.concepts), bool)
    found = Beliefs(answerer).answers(labels.concepts, Is(kind))
    is_one = found.known & (found.share >= LOWS[MOST]) & (objects(labels.concepts) != kind)
    if not is_one.any() and labels is answerer.table.labels:
        raise QuantmapError(f"the model knows no kinds of {kind}")
    return np.asarray(is_one)


def _typed(answerer: Answerer, pairs: pd.DataFrame) -> pd.DataFrame:
    features, shares, steps = (pairs[name].to_numpy() for name in ("feature", "share", "step"))
    prior = acceptability.prior_means(answerer, features, np.ones(len(pairs), bool))
    rivals = acceptability.have_rivals(answerer, pairs["concept"].to_numpy(), features)
    said = acceptability.endorsed(
        acceptability.terms(rivals, shares, pairs["doubt"].to_numpy(), prior)
    )
    is_accepted, is_rejected, is_harmful = (
        said >= 0.5 + CLEAR,
        said <= 0.5 - CLEAR,
        each(lambda name: bool(_HARM.fullmatch(name)), features).astype(bool),
    )
    types = {
        "majority": is_accepted & (steps >= MOST),
        "striking": is_accepted & (steps > NO) & (shares <= 0.5) & is_harmful,
        "characteristic": is_accepted & (steps == SOME) & (shares <= 0.5),
        "rejected": is_rejected & (steps >= SOME),
        "false": is_rejected & (steps == NO),
    }
    return pairs.assign(
        type=np.select(list(types.values()), list(types), ""), distinctiveness=(1 - prior).round(3)
    )


def _varied(pool: pd.DataFrame) -> pd.DataFrame:
    """No subject or feature comes again before it has to."""
    repeats = np.maximum(*(pool.groupby(name).cumcount() for name in ("concept", "feature")))
    return pool.iloc[np.argsort(repeats.to_numpy(), kind="stable")]


def _matched(pools: dict[str, pd.DataFrame], number: int) -> pd.DataFrame:
    """Each pair of the scarcest type takes the first unused pair of one other type that is near."""
    shares = {name: pool["share"].to_numpy().copy() for name, pool in pools.items()}
    sets: list[pd.DataFrame] = []
    for share in min(shares.values(), key=len)[: 20 * number].tolist():
        near = {name: np.abs(one - share) <= TOLERANCE / 2 for name, one in shares.items()}
        if len(sets) < number * len(pools) and all(one.any() for one in near.values()):
            for name, one in near.items():
                shares[name][row := one.argmax()] = np.nan
                sets.append(pools[name].iloc[[row]].assign(set=len(sets) // len(pools)))
    if not sets:
        spans = (
            f"{name} {p['share'].min():.2f} to {p['share'].max():.2f}" if len(p) else f"{name} none"
            for name, p in pools.items()
        )
        raise QuantmapError(
            f"these types have no shares in common ({'; '.join(spans)}). Choose others with --type"
        )
    return pd.concat(sets)


def _read_back(answerer: Answerer, chosen: pd.DataFrame) -> pd.DataFrame:
    """Only sentences that `quantify` reads as their own pair, and with its figures."""
    asked = Queries.of(chosen["concept"], chosen["feature"])
    names = np.where(
        answerer.settle(asked).concepts == asked.concepts,
        asked.concepts,
        list(map(answerer.senses.tagged, asked.concepts)),
    )
    sentences = [generic(answerer.table, *pair) for pair in zip(names, asked.features, strict=True)]
    rows = [
        row._asdict()
        | {"sentence": sentence}
        | {name: getattr(found, name) for name in ("quantifier", "acceptable", "source")}
        for row, sentence, found in zip(
            chosen.itertuples(index=False),
            sentences,
            ask_sentences(answerer, sentences, True, given_relevant=False),
            strict=True,
        )
        if not isinstance(found, QuantmapError) and found.known and not found.negated
        if (found.concept, found.feature, found.share) == (row.concept, row.feature, row.share)
        if row.concept not in row.feature  # poisons are poisonous
    ]
    return pd.DataFrame(
        rows, columns=[*chosen.columns, "sentence", "quantifier", "acceptable", "source"]
    )
