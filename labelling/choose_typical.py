"""Print the judged features that need typical nouns, or the broad ones, which need exceptions.

python labelling/choose_typical.py [exceptions] > given.txt

No anchor is much like a tractor or a ski, so the anchors do not show that farmers use the one, or
that the other is not used in summer.
"""

import sys

from quantmap.english.norms import english_norms

FEWEST = 4  # nouns named
BROAD, BROADEST = 0.2, 0.5  # mean shares: exceptions from the first, typical nouns up to the second

norms = english_norms()
is_asked = norms.pairs["exhaustive"]
named = norms.pairs.loc[~is_asked & (norms.quantifiers > 0), "feature"].value_counts()
means = norms.pairs[is_asked].groupby("feature")["share"].mean()
for feature in norms.judged_features[len(norms.shared_features) :]:
    lacks_nouns = named[feature] < FEWEST and means[feature] < BROADEST
    if means[feature] >= BROAD if sys.argv[1:] else lacks_nouns:
        print(norms.spellings[feature])
