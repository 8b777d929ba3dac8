"""The concepts nearest a word, with what they share and how they differ."""

import numpy as np
import pandas as pd

from quantmap.core.errors import QuantmapError
from quantmap.model.answers import Neighbour
from quantmap.model.grid import PREDICTED, Answerer, answered
from quantmap.quantifiers.scale import MOST, SOME
from quantmap.vectors.space import unit_rows

CONTRASTS = 4  # features shown of each kind


def nearest(answerer: Answerer, concept: str, by_vectors: bool, top: int) -> list[Neighbour]:
    predictor = answerer.predictor
    concepts, features = predictor.concepts, predictor.features
    own_row = answerer.grid([concept], features)
    notes = [note for note in answered(own_row)["note"].iloc[0].split("; ") if note]
    if by_vectors:
        embedded, missing, _ = predictor.query.concepts([concept])
        if not len(embedded):
            raise QuantmapError("; ".join(missing[concept]))
        cosines = predictor.query.training_vectors.cosines(embedded).mean(axis=0)[0]
    else:
        shares = own_row["share"].fillna(0).to_numpy()
        cosines = unit_rows(predictor.completed) @ unit_rows(shares[None])[0]
    similarity = pd.Series(cosines, concepts).drop(concept, errors="ignore").nlargest(top)
    table = pd.concat([own_row, answerer.grid(list(similarity.index), features)])
    quantifiers, salience, sources = (
        table[column].to_numpy().reshape(-1, len(features))
        for column in ("quantifier", "salience", "source")
    )
    has, lacks = quantifiers >= MOST, (quantifiers >= 0) & (quantifiers < SOME)

    def first(chosen: np.ndarray, order: np.ndarray) -> list[str]:
        ranked = [column for column in np.argsort(-order, kind="stable") if chosen[column]]
        return [features[column] for column in ranked[:CONTRASTS]]

    found = []
    for row, (name, cosine) in enumerate(similarity.items(), 1):
        shared = first(has[0] & has[row], np.minimum(salience[0], salience[row]))
        own = first(has[0] & lacks[row], salience[0])
        theirs = first(has[row] & lacks[0], salience[row])
        shown = np.isin(features, shared + own + theirs)
        source = " and ".join(sorted(set(sources[[0, row]][:, shown].ravel()))) or PREDICTED
        found.append(Neighbour(name, float(cosine), shared, own, theirs, source, notes))
    return found
