"""Print some restricted kinds, each with the further features on which to judge it.

    python labelling/choose_restricted_features.py > asked.txt

They are features that its noun has; that its changes on the shared ones suggest; that are worded
like its modifier; and a few at random.
"""

import zlib

import numpy as np

import quantmap
from quantmap.english.embedders import ENCODER
from quantmap.language.names import as_phrase, with_modifier
from quantmap.mapping.kriging.scale import from_bytes
from quantmap.quantifiers.scale import SOME

fitted = quantmap.load()._answerer.fitted
filled, norms, random = fitted.method.filled, fitted.norms, np.random.default_rng(0)
shared, further = filled.features[: filled.shared], np.array(filled.features[filled.shared :])
table, profiles = from_bytes(filled.values[::4, filled.shared :, 0]), filled.profiles[::4]
slopes = np.linalg.solve(
    np.cov(profiles.T) + 0.1 * np.eye(len(shared)), (profiles - profiles.mean(axis=0)).T @ table
)
wordings = fitted.features.take(further).vectors["definition"]

for kind, changes in norms.restricted.items():
    if zlib.crc32(kind.encode()) % 5 < 2:
        modifier, noun = kind.split()
        own = from_bytes(filled.values[filled.concepts.index(noun), :, 0])
        change = np.array([changes.get(f, own[n]) - own[n] for n, f in enumerate(shared)]) @ slopes
        vectors = ENCODER.embed([as_phrase(with_modifier(modifier, noun)), as_phrase(noun)])
        pools = {
            7: np.flatnonzero(own[filled.shared :] > SOME),
            5: np.argsort(-change)[:60],
            4: np.argsort(wordings @ (vectors[1] - vectors[0]))[:30],
            3: np.argsort(change)[:100],
            2: np.arange(len(further)),
        }
        chosen = {c for number, pool in pools.items() for c in random.permutation(pool)[:number]}
        print(f"{modifier}/{noun}", *sorted(norms.spellings[further[c]] for c in chosen))
