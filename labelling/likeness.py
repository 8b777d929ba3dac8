"""How alike the labelled concepts are, from their labels alone."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from quantmap.english.norms import norm_files
from quantmap.norms.folder import read_labels, read_rows
from quantmap.quantifiers.weights import Weights
from quantmap.vectors.space import unit_rows

BY_SHARED = 0.7  # the rest of the weight is on the words of each concept's own features

FILES = norm_files()
NORMS = read_labels(*FILES, weights=Weights())
SENSES = {
    row["concept"]: row["sense"]
    for path in FILES
    if path.parent.name == "labels"
    for row in read_rows(path)
}
_ranks = NORMS.rank_matrix(NORMS.concepts, NORMS.shared_features).astype(np.float32)
_profiles = unit_rows(_ranks - _ranks.mean(axis=0))
_own = NORMS.pairs[NORMS.pairs["listed"] & (NORMS.quantifiers > 0)]
_texts = _own.groupby("concept")["feature"].agg(" ".join).reindex(NORMS.concepts).fillna("")
_words = TfidfVectorizer(token_pattern="[a-z]+", dtype=np.float32).fit_transform(_texts)


def kernel(columns: np.ndarray) -> np.ndarray:
    """(concepts, these concepts)"""
    by_words = (_words @ _words[columns].T).toarray()
    return np.exp(BY_SHARED * _profiles @ _profiles[columns].T + (1 - BY_SHARED) * by_words - 1)
