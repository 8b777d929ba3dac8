"""How well raw text lines up with a tagged corpus: the same sentences, read both ways.

python benchmarks/tagging.py FILE.conllu
"""

import re
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

import numpy as np

from quantmap.corpus.blocks import END, PADDING, Block
from quantmap.corpus.formats import CorpusFile
from quantmap.corpus.interning import Spans
from quantmap.corpus.prose import parse_prose
from quantmap.corpus.tokens import tokenise
from quantmap.corpus.vertical import parse_vertical


def split(text: str) -> list[tuple[bytes, ...]]:
    """The words of each sentence."""
    data = text.encode() + b"\n" * PADDING
    spans = Spans.with_room(2 * len(data))
    size = tokenise(np.frombuffer(data, np.uint8), len(data) - PADDING, *spans)
    tokens = (
        data[start:stop]
        for start, stop in zip(spans.starts[:size], spans.stops[:size], strict=True)
    )
    return [
        tuple(t for t in run if t[:1].isalnum())
        for is_inside, run in groupby(tokens, bool)
        if is_inside
    ]


def agreement(path: Path) -> dict[str, float]:
    """Precision and recall of content words, matched within each sentence, and of sentence ends."""
    file, totals = CorpusFile(path, "conllu", "utf-8"), Counter()
    paragraphs: list[list[str]] = []
    for sentence in path.read_text(encoding="utf-8").strip().split("\n\n"):
        text = re.findall(r"^# text = (.*)", sentence, re.M)[0]
        if re.search(r"^# new(par|doc)", sentence, re.M) or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(text)
        both = (
            parse_vertical(Block.of(file, 1, sentence.encode()), False),
            parse_prose([text.encode()], False),
        )
        tagged, raw = ([word.lower() for word in p.words.to_pylist() if word != END] for p in both)
        totals.update(tagged=len(tagged), raw=len(raw))
        totals["words"] += (Counter(tagged) & Counter(raw)).total()
        totals["lemmas"] += (Counter(w[:-2] for w in tagged) & Counter(w[:-2] for w in raw)).total()
    for sentences in paragraphs:
        gold, found = [sum(split(text), ()) for text in sentences], split(" ".join(sentences))
        totals.update(gold_sentences=len(gold), split_sentences=len(found))
        totals["sentences"] += (Counter(gold) & Counter(found)).total()
    return {
        "lemma and class: precision": totals["words"] / totals["raw"],
        "lemma and class: recall": totals["words"] / totals["tagged"],
        "lemma alone: precision": totals["lemmas"] / totals["raw"],
        "lemma alone: recall": totals["lemmas"] / totals["tagged"],
        "whole sentences: precision": totals["sentences"] / totals["split_sentences"],
        "whole sentences: recall": totals["sentences"] / totals["gold_sentences"],
    }


if __name__ == "__main__":
    for name, value in agreement(Path(sys.argv[1])).items():
        print(f"{name}\t{value:.3f}")
