"""Write the two tables of names that stand for others. Run this after list_groups.py.

synonyms.tsv has the unlabelled words whose usual sense in WordNet is a labelled concept's.
rewordings.tsv has the features that only reword one that is judged on many concepts.
"""

import re

from quantmap.english.groups import is_people
from quantmap.english.lexicon import load_lexicon, word_key
from quantmap.english.norms import FOLDER, english_norms, labelled_senses
from quantmap.english.senses import find_sense
from quantmap.language.morphology import lemmas, singulars
from quantmap.language.rewording import by_wording, reworded, wording_key
from quantmap.norms.folder import REWORDINGS, SYNONYMS

lexicon, labelled, found = load_lexicon(), labelled_senses(), {}
spelt = set(map(word_key, labelled))
# Of several concepts with one sense, an untagged one with the sense's main name comes first.
for concept in sorted(
    labelled, key=lambda c: ("(" in c, word_key(c) != word_key(lexicon[labelled[c]].name), c)
):
    for member in lexicon[labelled[concept]].members:
        word = word_key(member)
        stems = {*lemmas(word).get("NOUN", ()), *singulars(word), word.removesuffix("s")} - {word}
        is_plain = member.islower() and re.fullmatch("[a-z_]{3,}", word) and spelt.isdisjoint(stems)
        if (
            is_plain
            and word not in spelt
            and not is_people(word)
            and find_sense(word) == (labelled[concept], False)
        ):
            found.setdefault(word, concept)
rows = (f"{word}\t{concept}\n" for word, concept in sorted(found.items()))
(FOLDER / SYNONYMS).write_text("word\tconcept\n" + "".join(rows))
print(f"{len(found):,} synonyms")

(FOLDER / REWORDINGS).unlink(missing_ok=True)
norms, same = english_norms(), {}
known, shared = by_wording(norms.shared_features), set(norms.shared_features)
judged, counts = set(norms.judged_features), norms.pairs["feature"].value_counts().to_dict()
for feature in sorted(set(norms.features) - shared, key=lambda f: (f not in judged, -counts[f], f)):
    if usual := reworded(feature, known):
        # A concept's own wording of a shared feature would overrule its label on that.
        if usual not in shared or feature in judged:
            same[feature] = norms.spellings[usual]
    elif feature in judged:
        known.setdefault(wording_key(feature), []).append(feature)
rows = (f"{wording}\t{feature}\n" for wording, feature in sorted(same.items()))
(FOLDER / REWORDINGS).write_text("wording\tfeature\n" + "".join(rows))
print(f"{len(same):,} rewordings")
