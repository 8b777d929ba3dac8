"""Choose further words to label from familiar.tsv, and print them as rows of words.tsv.

    python labelling/choose_familiar.py >> labelling/words.tsv

Each sense that has no labels is taken once, under its best-known name, if that name is `common`,
or is `known` and is either one word or a creature. Its other names are synonyms.
"""

import hashlib
from pathlib import Path

from candidates import is_wanted, lexicon

from quantmap.english.norms import labelled_senses
from quantmap.english.senses import find_sense
from quantmap.norms.folder import read_rows

FIRST_BATCH, BATCHES = 16, 16
TECHNICAL = ("substance", "body")  # where a name that is only `known` is mostly a specialist's

HERE = Path(__file__).parent
grades = {row["word"]: row["grade"] for row in read_rows(HERE / "familiar.tsv")}
offered = {row["word"] for row in read_rows(HERE / "words.tsv")}
labelled, names = set(labelled_senses().values()), dict[str, list[str]]()
for word in grades:
    if (found := find_sense(word)) and found.sense not in labelled and word not in offered:
        names.setdefault(found.sense, []).append(word)

chosen = []
for sense, words in names.items():
    synset = lexicon[sense]
    main = synset.name.replace(" ", "_")
    word = min(words, key=lambda word: (grades[word] != "common", word != main, len(word)))
    is_plain = synset.field == "animal" or ("_" not in word and synset.field not in TECHNICAL)
    if grades[word] == "common" or is_plain:
        chosen.append(word)

order = sorted(chosen, key=lambda word: hashlib.sha256(word.encode()).hexdigest())
batches = {word: FIRST_BATCH + place % BATCHES for place, word in enumerate(order)}
for word in sorted(chosen):
    print(word, batches[word], " ".join(filter(is_wanted, lexicon.senses(word))), sep="\t")
