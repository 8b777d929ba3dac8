"""Choose the panels: groups of like concepts, each to be labelled on features of its own."""

from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans

from quantmap.english.norms import english_norms
from quantmap.vectors.space import unit_rows

PANELS, MEMBERS, OUTSIDERS = 32, 25, 5

norms = english_norms()
concepts = np.array([concept for concept in norms.concepts if "(" not in concept])
profiles = unit_rows(norms.rank_matrix(list(concepts), norms.shared_features).astype(float))
clusters = KMeans(PANELS, n_init=3, random_state=0).fit_predict(profiles)
random, lines = np.random.default_rng(0), ["panel\tmembers\toutsiders"]
for number in range(PANELS):
    members = random.permutation(concepts[clusters == number])[:MEMBERS]
    outsiders = random.permutation(concepts[clusters != number])[:OUTSIDERS]
    lines.append(f"{number + 1:02}\t{' '.join(sorted(members))}\t{' '.join(sorted(outsiders))}")
Path(__file__).with_name("panels.tsv").write_text("\n".join(lines) + "\n")
