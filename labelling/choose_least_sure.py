"""Print the concepts' own features that are least like any that is judged on the anchors.

    python labelling/choose_least_sure.py NUMBER > given.txt

Each must be listed for two concepts or more, and counts as judged once it is chosen.
"""

import sys

import numpy as np

from quantmap.context.examples import encode_features
from quantmap.english.norms import english_norms

norms = english_norms()
counts = norms.pairs["feature"].value_counts()
options = sorted(set(counts.index[counts >= 2]) - set(norms.judged_features))
vectors = encode_features(options)
nearness = (vectors @ encode_features(norms.judged_features).T).max(axis=1)
for _ in range(int(sys.argv[1])):
    best = int(np.argmax((1 - nearness) * np.sqrt(counts[options].to_numpy())))
    nearness = np.maximum(nearness, vectors @ vectors[best])
    print(norms.spellings[options[best]])
