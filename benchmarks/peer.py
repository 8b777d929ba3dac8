"""The scikit-learn route to a 30,000 x 10,000 count matrix, as a process of its own.

    python benchmarks/peer.py content|raw FILE

`content` is handed one sentence of content words a line. `raw` reads WikiExtractor text, splits
sentences at full stops, and drops scikit-learn's stop words; it does not lemmatise or tag.
"""

import re
import sys

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

if __name__ == "__main__":
    kind, path = sys.argv[1:]
    with open(path, encoding="utf-8") as lines:  # noqa: PTH123
        if kind == "content":
            x = CountVectorizer(analyzer=str.split, max_features=30_000).fit_transform(lines)
        else:
            stop = re.compile(r"[.!?] ")
            sentences = (s for line in lines if line[0] != "<" for s in stop.split(line))
            x = CountVectorizer(stop_words="english", max_features=30_000).fit_transform(sentences)
    contexts = np.argsort(-np.asarray(x.sum(axis=0)).ravel())[:10_000]
    print((x.T @ x[:, contexts]).nnz)
