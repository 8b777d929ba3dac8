"""The concepts nearest a word, with what they share and how they differ."""

import numpy as np
import pandas as pd

from quantmap.core.errors import QuantmapError
from quantmap.model.answers import Neighbour
from quantmap.model.grid import PREDICTED, grid
from quantmap.model.query import QueryEmbedder
from quantmap.quantifiers.scale import MOST, SOME
from quantmap.vectors.space import unit_rows

CONTRASTS = 4  # features shown of each kind


def nearest(query: QueryEmbedder, concept: str, by_vectors: bool, top: int) -> list[Neighbour]:
    concepts, features = query.fitted.concepts.names, query.fitted.features.names
    embedded, notes = query.concepts([concept])
    if not len(embedded):
        raise QuantmapError("; ".join(notes[concept]))
    if by_vectors:
        cosines = query.training_vectors.cosines(embedded).mean(axis=0)[0]
    else:
        shares = grid(query, [concept], features)["share"].to_numpy()
        cosines = unit_rows(query.fitted.completed) @ unit_rows(shares[None])[0]
    similarity = pd.Series(cosines, concepts).drop(concept, errors="ignore").nlargest(top)
    table = grid(query, [concept, *similarity.index], features)
    quantifiers, salience, sources = (
        table[column].to_numpy().reshape(-1, len(features))
        for column in ("quantifier", "salience", "source")
    )
    has, lacks = quantifiers >= MOST, quantifiers < SOME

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
        found.append(Neighbour(name, float(cosine), shared, own, theirs, source, notes[concept]))
    return found
