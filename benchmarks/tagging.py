"""How well raw text lines up with a tagged corpus: the same sentences, read both ways.

python benchmarks/tagging.py FILE.conllu
"""

import re
import sys
from collections import Counter
from pathlib import Path

import sentencex

from quantmap.corpus.blocks import END, Block
from quantmap.corpus.formats import CorpusFile
from quantmap.corpus.prose import parse_prose
from quantmap.corpus.vertical import parse_vertical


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
            parse_prose([text], False),
        )
        tagged, raw = ([word.lower() for word in p.words.to_pylist() if word != END] for p in both)
        totals.update(tagged=len(tagged), raw=len(raw))
        totals["words"] += (Counter(tagged) & Counter(raw)).total()
        totals["lemmas"] += (Counter(w[:-2] for w in tagged) & Counter(w[:-2] for w in raw)).total()
    for sentences in paragraphs:
        found = [piece.strip() for piece in sentencex.segment("en", " ".join(sentences))]
        totals.update(gold_sentences=len(sentences), split_sentences=len(found))
        totals["sentences"] += (Counter(sentences) & Counter(found)).total()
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
