"""Choose the words to label, and print them with their batch and their concrete senses.

    pip install wordfreq==3.1.1
    python labelling/choose_words.py WIKIPEDIA.txt > labelling/words.tsv

The text shows how often a word is written in lower case, and how common each compound is.
"""

import hashlib
import re
import sys
from collections import Counter
from pathlib import Path

from wordfreq import word_frequency

from quantmap.english.lexicon import CONCRETE, load_lexicon
from quantmap.language.morphology import usual_tags

WORDS = {"artifact": 1600, "animal": 520, "food": 460, "plant": 260}
WORDS |= dict.fromkeys(("body", "object", "substance"), 80)
COMPOUNDS = {"artifact": 120, "animal": 35, "food": 45}
LEFT_OUT = "person, drug, chemical, microorganism, molecule, elementary particle, chemical element"
PILOT, PILOT_BATCHES, BATCHES = 240, 6, 15

lexicon, text = load_lexicon(), Path(sys.argv[1]).read_text("utf-8")
left_out = {lexicon.nouns[word][0] for word in LEFT_OUT.split(", ")} | {lexicon.nouns["cell"][1]}
counts = Counter(re.findall(r"(?<=[a-z,] )[A-Za-z]+\b", text))
for first, second in re.findall(r"\b([a-z]+) (?=([a-z]+))", text):
    for compound in (f"{first} {second}", f"{first} {second.removesuffix('s')}"):
        if compound in lexicon.nouns:
            counts[compound] += 1
            break


def is_concrete(sense: str) -> bool:
    synset, ancestors = lexicon[sense], lexicon.ancestors(sense)
    is_physical = lexicon.nouns["physical entity"][0] in ancestors and not ancestors & left_out
    return synset.field in CONCRETE and is_physical and not synset.is_instance


def frequency(word: str) -> float:
    """As a common noun: names, and words that are mostly of another class, count for little."""
    if " " in word:
        return counts[word]
    lower = counts[word] + counts[f"{word}s"]
    share = (lower + 0.5) / (lower + counts[word.capitalize()] + counts[word.upper()] + 1)
    is_noun = usual_tags().get(word, "NN").startswith("NN")
    return (
        (word_frequency(word, "en") + word_frequency(f"{word}s", "en"))
        * share
        * (1 if is_noun else 0.03)
    )


senses, ranked = {}, []
for word, every in lexicon.nouns.items():
    if re.fullmatch("[a-z]{2,}( [a-z]+)?", word):
        senses[word] = list(filter(is_concrete, every))
        for field in {lexicon[sense].field for sense in senses[word]}:
            own = [sense for sense in senses[word] if lexicon[sense].field == field]
            # A sense's share of the word's uses is taken to fall as 1 / its rank.
            shares = {sense: 1 / rank for rank, sense in enumerate(every, 1)}
            share = sum(shares[sense] for sense in own) / sum(shares.values())
            is_main_name = any(lexicon[sense].name == word for sense in own)
            score = frequency(word) * (1 if is_main_name else 0.2) * share**2
            ranked.append((" " in word, -score, word, field, own))

chosen, used, taken = set(), set(), Counter[tuple[bool, str]]()
for is_compound, _, word, field, own in sorted(ranked):
    has_room = taken[is_compound, field] < (COMPOUNDS if is_compound else WORDS).get(field, 0)
    if has_room and word not in chosen and not used.issuperset(own):
        chosen.add(word)
        used.add(own[0])
        taken[is_compound, field] += 1

order = sorted(chosen, key=lambda word: hashlib.sha256(word.encode()).hexdigest())
batches = {word: f"pilot-{n % PILOT_BATCHES + 1}" for n, word in enumerate(order[:PILOT])}
batches |= {word: f"{n % BATCHES + 1:02}" for n, word in enumerate(order[PILOT:])}
print("word\tbatch\tsenses")
for word in sorted(chosen):
    print(word.replace(" ", "_"), batches[word], " ".join(senses[word]), sep="\t")
