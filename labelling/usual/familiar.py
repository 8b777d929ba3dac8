"""List the nouns that usual.tsv covers, with their senses; or store a labeller's choices among them.

    pip install wordfreq==3.1.1
    python labelling/usual/familiar.py > words.txt
    python labelling/usual/familiar.py MARKS...

They are the common, unlabelled, lower-case nouns that have several senses. Each line of the marks
has a noun and the number of its usual sense. Only choices that the rules would not make are stored.
"""

import re
import sys
from pathlib import Path

from wordfreq import zipf_frequency

from quantmap.english.lexicon import CONCRETE, load_lexicon, word_key
from quantmap.english.norms import labelled_senses
from quantmap.english.senses import USUAL, by_rules, usual_senses

WIDTH = 60  # of a definition, in characters
LEAST_ZIPF = 2.9  # about once in a million words

lexicon = load_lexicon()


def senses(word: str) -> list[str]:
    return sorted(sense for sense in lexicon.senses(word) if not lexicon[sense].is_instance)


def is_familiar(word: str) -> bool:
    return (
        len(senses(word)) > 1
        and word not in labelled_senses()
        and len(word) > 2
        and zipf_frequency(word.replace("_", " "), "en") >= LEAST_ZIPF + ("_" in word)
        and any(spelling.islower() for spelling in lexicon.spellings(word))
    )


def hides_a_thing(word: str, sense: str) -> bool:
    """The model is asked about things, so a word for one is not given over to people, of whom it
    must say nothing. A people's own name is."""
    before, after = lexicon[usual_senses().get(word) or by_rules(word)], lexicon[sense]
    is_common = word.replace("_", " ") in after.members
    return before.field in CONCRETE and after.field in ("person", "group") and is_common


def shortened(definition: str) -> str:
    bare = re.sub(r"^(\(.*?\) )?(any of (various|several|numerous) |an? |the )?", "", definition)
    return bare if len(bare) <= WIDTH else bare[: WIDTH + 1].rsplit(" ", 1)[0]


if sys.argv[1:]:
    marks = (line.split() for name in sys.argv[1:] for line in Path(name).read_text().splitlines())
    chosen = {word: senses(word)[int(number) - 1] for word, number, *_ in marks if int(number)}
    chosen = {word: sense for word, sense in chosen.items() if not hides_a_thing(word, sense)}
    rows = sorted((usual_senses() | chosen).items())
    heading = USUAL.read_text().partition("word\tsense\n")[:2]
    lines = [f"{word}\t{sense}\n" for word, sense in rows if sense != by_rules(word)]
    USUAL.write_text("".join([*heading, *lines]))
else:
    for word in sorted(filter(is_familiar, {*map(word_key, lexicon.nouns)})):
        said = (f"{n} {shortened(lexicon[s].definition)}" for n, s in enumerate(senses(word), 1))
        print(word, *said, sep=" | ")
