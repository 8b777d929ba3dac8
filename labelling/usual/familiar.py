"""List the nouns that usual.tsv covers, with their definitions for marking.

    python labelling/usual/familiar.py WIKIPEDIA.txt

They are the unlabelled nouns with several senses, one of them a thing or a person, whose plural is
in the text in lower case: a plural shows that a word is in use as the name of a kind. The text was
the first 40 MB of enwiki-2015-AD.txt.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from quantmap.english.lexicon import CONCRETE, load_lexicon
from quantmap.english.norms import labelled_senses
from quantmap.language.morphology import inflect, usual_tags

lexicon = load_lexicon()
counts = Counter(re.findall(r"\b[a-z]+\b", Path(sys.argv[1]).read_text("utf-8")))
ranked = []
for word, senses in lexicon.nouns.items():
    if not counts[word] or len(word) < 3 or word in labelled_senses() or not senses[1:]:
        continue
    fields = {lexicon[sense].field for sense in senses}
    plural = inflect(word, "NNS")
    is_plural = plural != word and usual_tags().get(plural, "NNS") == "NNS"
    if is_plural and counts[plural] and fields & {*CONCRETE, "person"}:
        ranked.append((-counts[plural], word))
for _, word in sorted(ranked):
    for sense in lexicon.senses(word):
        print(word, sense, lexicon[sense].field, lexicon[sense].definition, sep="\t")
