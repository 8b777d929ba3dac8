"""Choose the concepts on which every further feature is judged, and print them, like with like.

    python labelling/choose_anchors.py > labelling/anchors.tsv

Each is the one that most lowers a Gaussian process's total variance over all the concepts.
"""

import json

import numpy as np
from likeness import NORMS, SENSES, kernel
from scipy.cluster.hierarchy import leaves_list, linkage

from quantmap.english.embedders import ENCODER
from quantmap.english.lexicon import CONCRETE, load_lexicon
from quantmap.language.morphology import usual_tags

# Events and works have few of the shared features, so they look alike and need a quota.
THINGS, OTHERS, NOISE = 134, 16, 0.1

lexicon, concepts = load_lexicon(), np.array(NORMS.concepts)
# An anchor must be a plain word: one that the encoder has whole, with one labelled sense, which is
# the first in WordNet and a narrow kind.
plain = set(json.loads(ENCODER.files[0].read_bytes())["model"]["vocab"])
plain -= {concept.partition("_(")[0] for concept in concepts if "(" in concept}
options = np.flatnonzero(
    [
        c in plain
        and lexicon.senses(c)[:1] == [SENSES[c]]
        and lexicon[SENSES[c]].size < 100
        and usual_tags().get(c) == "NN"
        for c in concepts
    ]
)
is_thing = np.array([lexicon[SENSES[c]].field in CONCRETE for c in concepts])

covariance, chosen = kernel(options), []
for step in range(THINGS + OTHERS):
    among = is_thing if step < THINGS else ~is_thing
    variances = covariance[options, range(len(options))] + NOISE
    gains = (covariance[among] ** 2).sum(axis=0) / variances * among[options]
    gains[chosen] = 0
    chosen.append(best := int(gains.argmax()))
    covariance -= np.outer(covariance[:, best], covariance[options[best]] / variances[best])

anchors = options[chosen]
print("concept\tdefinition")
for row in anchors[leaves_list(linkage(kernel(anchors)[anchors], "ward", optimal_ordering=True))]:
    print(concepts[row], lexicon[SENSES[concepts[row]]].definition.split(";")[0][:60], sep="\t")
