"""Print the shortest predicates of the commonest words, where no judged feature says that.

pip install wordfreq==3.1.1 lemminflect==0.2.3
python labelling/choose_plain_wordings.py > given.txt

A labeller passes over `is_clear` for the livelier `is_clear_as_glass`, but people ask the first.
"""

from lemminflect import getInflection
from wordfreq import top_n_list

from quantmap.english.groups import is_people
from quantmap.english.lexicon import CONCRETE, load_lexicon
from quantmap.english.norms import english_norms
from quantmap.english.senses import find_sense
from quantmap.language.morphology import lemmas
from quantmap.language.rewording import by_wording, reworded

COMMONEST, COMMONEST_NOUNS = 9000, 4000
OF_NOUNS = ("has_{}", "contains_{}", "uses_{}", "needs_{}", "makes_{}", "found_in_{}", "made_of_{}")

known, lexicon = by_wording(english_norms().judged_features), load_lexicon()
for rank, word in enumerate(top_n_list("en", COMMONEST)):
    if not word.isalpha() or len(word) < 3 or is_people(word):
        continue
    parts = {part for part, found in lemmas(word).items() if word in found}
    options = [f"is_{word}"] * ("ADJ" in parts)
    if "VERB" in parts:
        does, done, doing = (getInflection(word, tag)[0] for tag in ("VBZ", "VBN", "VBG"))
        options += [does, f"is_{done}", f"can_be_{done}", f"used_for_{doing}"]
    sense = find_sense(word) if "NOUN" in parts and rank < COMMONEST_NOUNS else None
    if sense and lexicon[sense.sense].field in {*CONCRETE, "phenomenon"}:
        options += [frame.format(word) for frame in OF_NOUNS]
    if missing := [option for option in options if not reworded(option, known)]:
        print(*missing)
