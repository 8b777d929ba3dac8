"""Whether a person would say a generic, after Tessler & Goodman (2019).

A generic is acceptable if most of the kind have the feature, or if its share stands out among
comparable kinds. Few mosquitoes carry malaria, but other animals do not at all; half of all ducks
are female, but so are half of any animal.
"""

import numpy as np
import pandas as pd

from quantmap.model.grid import PREDICTED, Answerer
from quantmap.quantifiers.scale import MOST

# A kind is compared with others of its domain, where the model has these features.
DOMAINS = ("an_animal", "a_plant", "a_food", "is_man_made")
SAMPLE = 24  # kinds of a domain that stand for it, on a feature that has to be predicted for each
MAJORITY, MAJORITY_SLOPE = 0.6, 12
OPTIMALITY, COST = 3.0, 1.3  # how sharply a speaker prefers the informative, and silence's lead
SHORTFALL = 3.5  # the weight on falling short of the kinds that have the feature


def acceptability(answerer: Answerer, table: pd.DataFrame, negated: np.ndarray) -> np.ndarray:
    """For each answered pair of `table`, from 0 to 1."""
    shares = table["share"].to_numpy()
    affirmed = _majority(shares)
    # A kind, quality or material has alternatives: books that are not paperbacks are hardbacks.
    # Those count against the generic, so it needs a majority.
    is_open = (
        (affirmed < 0.98)
        & (shares > 0)
        & ~table["feature"].str.match("(an?|is|made_of)_").to_numpy()
    )
    if is_open.any():
        mean, typical = _spreads(answerer, table[is_open])
        own = shares[is_open]
        # Few cats swim, and few animals do; but of kinds that swim at all, most members do.
        shortfall = np.log(np.maximum(1, typical / own))
        stands_out = _logistic(
            OPTIMALITY * np.log(own / (mean + 1e-4)) - SHORTFALL * shortfall - COST
        )
        stands_out *= 1 - table["p_no"].to_numpy()[is_open]
        affirmed[is_open] = 1 - (1 - affirmed[is_open]) * (1 - stands_out)
    return np.where(negated, (1 - affirmed) * _majority(1 - shares), affirmed)


def _logistic(x: np.ndarray) -> np.ndarray:
    return np.asarray((1 + np.tanh(x / 2)) / 2)  # SciPy's would add a third to the start-up


def _majority(shares: np.ndarray) -> np.ndarray:
    return _logistic(MAJORITY_SLOPE * (shares - MAJORITY))


def _spreads(answerer: Answerer, table: pd.DataFrame) -> np.ndarray:
    """Among comparable kinds: the feature's mean share, and its mean weighted by that share."""
    predictor, found = answerer.predictor, np.zeros((2, len(table)))
    members, domains = _domains(answerer, table["concept"])
    columns = pd.Index(predictor.features).get_indexer(table["feature"])
    is_labelled = (table["source"] != PREDICTED).to_numpy() & predictor.norms.is_dense
    for domain in np.unique(domains):
        concepts = np.array(predictor.concepts)[members[domain]]
        if (rows := (domains == domain) & (columns >= 0)).any():
            found[:, rows] = _moments(predictor.completed[:, columns[rows]][members[domain]])
        if (rows := (domains == domain) & (columns < 0) & is_labelled).any():
            # Each concept lists its own features, so that those which do not are taken to lack it.
            features, places = np.unique(table["feature"][rows], return_inverse=True)
            found[:, rows] = _moments(predictor.norms.matrix(list(concepts), list(features)))[
                :, places
            ]
        if (rows := (domains == domain) & (columns < 0) & ~is_labelled).any():
            features, places = np.unique(table["feature"][rows], return_inverse=True)
            sample = list(concepts[np.linspace(0, len(concepts) - 1, SAMPLE).astype(int)])
            shares = answerer.grid(sample, list(features))["share"].fillna(0).to_numpy()
            found[:, rows] = _moments(shares.reshape(SAMPLE, -1))[:, places]
    return found


def _moments(shares: np.ndarray) -> np.ndarray:
    return np.array([shares.mean(axis=0), (shares**2).sum(axis=0) / (shares.sum(axis=0) + 1e-9)])


def _domains(answerer: Answerer, concepts: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """(domains, training concepts), with all of them last; and each concept's first domain."""
    predictor, everything = answerer.predictor, np.ones(len(answerer.predictor.concepts), bool)
    if not (predictor.norms.is_dense and set(DOMAINS) <= set(predictor.features)):
        return everything[None], np.zeros(len(concepts), int)
    columns = [predictor.features.index(feature) for feature in DOMAINS]
    members = np.vstack([predictor.completed[:, columns].T > 0.5, everything])
    rows, names = pd.factorize(concepts)
    belongs = answerer.grid(list(names), list(DOMAINS))["quantifier"].to_numpy() >= MOST
    return members, np.column_stack([belongs.reshape(len(names), -1), np.ones(len(names))]).argmax(
        1
    )[rows]
