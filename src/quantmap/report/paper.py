"""The figures that Herbelot & Vecchi (2015) print, to stand beside ours."""

import numpy as np

# Training concepts, test concepts, features, test pairs.
TABLE_2 = {"qmr": (400, 141, 2172, 1570), "ad": (60, 12, 54, 648), "qmr_ad": (410, 145, 2193, 1595)}
# By the experiment and the measure that stands for the test set.
TABLE_3 = {
    ("qmr", "spearman"): {"cooc": 0.350, "word2vec": 0.346, "human": 0.624},
    ("ad", "spearman"): {"cooc": 0.641, "word2vec": 0.634},
    ("qmr_ad", "spearman"): {"cooc": 0.569, "word2vec": 0.523},
    ("qmr_ad", "spearman_animals"): {"cooc": 0.663, "word2vec": 0.612},
    ("qmr_ad", "spearman_others"): {"cooc": 0.353, "word2vec": 0.341},
    ("qmr", "spearman_first_animals"): {"cooc": 0.419, "word2vec": 0.405},
    ("qmr_ad", "spearman_first_animals"): {"cooc": 0.666, "word2vec": 0.600, "human": 0.663},
}
TABLE_4 = {5: 0.19, 10: 0.29, 20: 0.46}
TABLE_8 = np.array(
    [[238, 66, 20, 4, 2], [53, 45, 30, 19, 12], [6, 1, 2, 3, 2], [4, 6, 4, 16, 56], [0, 0, 0, 2, 3]]
)
P, TRUE = 0.61, 0.73
GOLD_COSINES = {
    ("alligator", "crocodile"): 0.47,
    ("church", "cathedral"): 0.45,
    ("axe", "hatchet"): 0.50,
    ("dishwasher", "fridge"): 0.21,
    ("ape", "monkey"): 0.97,
}
