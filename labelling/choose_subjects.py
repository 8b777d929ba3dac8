"""Print the concepts that generics are most often about, going by how common their plural is.

pip install wordfreq==3.1.1
python labelling/choose_subjects.py > concepts.txt
"""

from wordfreq import word_frequency

from quantmap.english.lexicon import load_lexicon
from quantmap.english.norms import labelled_senses
from quantmap.language.inflection import concept_forms

NUMBER = 2400
LIVING = 8  # times as often, for a plural of the same frequency, as other things

lexicon, senses = load_lexicon(), labelled_senses()


def weight(concept: str) -> float:
    rarity = 0.01 if "_" in concept else 1  # a phrase's frequency is guessed from its words
    is_living = lexicon[senses[concept]].field in ("animal", "plant", "food")
    return word_frequency(concept_forms(concept).plural, "en") * rarity * LIVING**is_living


for concept in sorted(sorted(senses, key=weight)[-NUMBER:], key=senses.__getitem__):
    print(f"{concept}: {lexicon[senses[concept]].definition[:50]}")
