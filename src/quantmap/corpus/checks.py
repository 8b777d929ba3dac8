"""Signs, in the words that a scan found, that the corpus is not annotated as its format says."""

import logging

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from quantmap.corpus.formats import CorpusFile
from quantmap.corpus.tally import Tally

# TreeTagger knows no lemma for a few words in a hundred.
MOST_WITHOUT_LEMMAS = 0.1
# Of noun tokens. Lemmas such as `news` and `means` make a few in a thousand look like plurals.
MOST_PLURALS = 0.05
MOST_WORDS = 50_000
log = logging.getLogger(__name__)


def warn_of_empty_classes(file: CorpusFile, words: pa.ChunkedArray) -> None:
    classes = {"-n": "nouns", "-v": "verbs", "-j": "adjectives", "-r": "adverbs"}
    if empty := [
        name for end, name in classes.items() if not pc.any(pc.ends_with(words, end)).as_py()
    ]:
        log.warning(
            f"{file.path}: no {' or '.join(empty)} were found. If it has some, check its tags: "
            "TreeTagger's, Penn's, CLAWS's and the universal ones are read"
        )


def warn_of_missing_lemmas(file: CorpusFile, tally: Tally, frequencies: pa.Table) -> None:
    """The lemma column may be empty, or a copy of the words as written."""
    if len(frequencies) > MOST_WORDS:  # the rare ones are few tokens, and most of the work
        counts = np.asarray(frequencies["frequency"])
        frequencies = frequencies.take(np.argpartition(counts, -MOST_WORDS)[-MOST_WORDS:])
    nouns = frequencies.filter(pc.ends_with(frequencies["word"], "-n"))
    singulars = pc.binary_join_element_wise(pc.utf8_slice_codeunits(nouns["word"], 0, -3), "-n", "")
    is_plural = pc.and_(pc.ends_with(nouns["word"], "s-n"), pc.is_in(singulars, nouns["word"]))
    plurals = nouns.filter(is_plural).sort_by([("frequency", "descending")])
    plural_tokens, noun_tokens = (pc.sum(t["frequency"]).as_py() or 0 for t in (plurals, nouns))
    if tally.without_lemmas > MOST_WITHOUT_LEMMAS * tally.content_words:
        problem = f"{tally.without_lemmas:,} of {tally.content_words:,} content words have no lemma"
    elif len(plurals) > 1 and plural_tokens > MOST_PLURALS * noun_tokens:
        problem = f"its lemmas seem to be the words as written, such as {plurals['word'][0]}"
    else:
        return
    source = f"the corpus of {file.path}" if tally.files > 1 else file.path
    log.warning(
        f"{source}: {problem}, so plurals and other inflected forms are counted apart. "
        "Run a lemmatiser on it, or count its running text with the format text"
    )
