"""Print the judged features for which no nouns have been named.

python labelling/choose_typical.py > given.txt

No anchor is much like a tractor, so the anchors alone do not show that farmers use one.
"""

from quantmap.english.norms import english_norms

FEWEST, BROAD = 4, 0.5  # nouns named; and the mean share from which naming a few adds nothing

norms = english_norms()
is_asked = norms.pairs["exhaustive"]
named = norms.pairs.loc[~is_asked & (norms.quantifiers > 0), "feature"].value_counts()
means = norms.pairs[is_asked].groupby("feature")["share"].mean()
for feature in norms.judged_features[len(norms.shared_features) :]:
    if named[feature] < FEWEST and means[feature] < BROAD:
        print(norms.spellings[feature])
