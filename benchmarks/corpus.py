"""Test corpora in ukWaC's layout, made by tagging a Wikipedia sample and resampling it.

    python benchmarks/corpus.py WIKIPEDIA_FOLDER OUT.vert[.zst] MILLIONS_OF_TOKENS

Sentences are drawn with replacement, so a large corpus has real sentence lengths and word
frequencies. To make its vocabulary grow as real text's does (Heaps' law), some also get a made-up
noun from a power law. That gives about ten million distinct words in 2.8 billion tokens.
"""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import sentencex
from xopen import xopen

from quantmap.corpus.tagger import Cue, look_up

TAGS = {"n": "NN", "v": "VV", "j": "JJ", "r": "RB"}
HEAPS, SCALE, WITH_NEW_WORD = 0.7, 220_000, 0.2
TOKEN = re.compile(r"\w+(?:[-']\w+)*|\S")


def raw_sentences(text: Path) -> Iterator[str]:
    with xopen(text, encoding="utf-8") as lines:
        for line in lines:
            if not line.startswith(("<doc ", "</doc>")) and line.strip():
                yield from sentencex.segment("en", line)


@cache
def _line(token: str) -> str:
    if word := look_up(token, False).readings[Cue.NONE]:
        return f"{token}\t{TAGS[word[-1]]}\t{word[:-2]}\n"
    return f"{token}\t{'NP' if token.istitle() else 'DT' if token.isalpha() else 'SYM'}\t{token}\n"


def tagged_sentences(folder: Path) -> list[bytes]:
    return [
        f"<s>\n{''.join(map(_line, TOKEN.findall(sentence)))}</s>\n".encode("latin-1", "replace")
        for file in sorted(folder.iterdir())
        for sentence in raw_sentences(file)
    ]


def write_vertical(sentences: list[bytes], out: Path, tokens: int, grows: bool = True) -> None:
    lengths = np.array([sentence.count(b"\n") - 2 for sentence in sentences])
    random, pool = np.random.default_rng(0), np.array(sentences, object)
    with xopen(out, "wb", compresslevel=1, threads=0) as stream:
        while tokens > 0:
            drawn = random.integers(len(sentences), size=20_000)
            chosen = pool[drawn].tolist()
            tail = random.pareto(1 / HEAPS - 1, int(len(drawn) * WITH_NEW_WORD * grows))
            for place, rank in enumerate((SCALE * tail).clip(max=1e18).astype(int).tolist()):
                chosen[place] = b"<s>\nq%x\tNN\tq%x\n%b" % (rank, rank, chosen[place][4:])
            stream.write(b"".join(chosen))
            tokens -= lengths[drawn].sum() + len(tail)


if __name__ == "__main__":
    source, target, millions = sys.argv[1:]
    write_vertical(tagged_sentences(Path(source)), Path(target), int(float(millions) * 1e6))
