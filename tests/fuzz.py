"""Feeds mutated corpora to the scanner and the counter. Run with NUMBA_BOUNDSCHECK=1.

    python tests/fuzz.py SCRATCH_FOLDER ROUNDS

Anything but a result or a QuantmapError fails. ukWaC's result must equal a plain reading's.
"""

import random
import re
import sys
from pathlib import Path

from test_corpus import SAMPLES
from test_counting import brute_force, cells

from quantmap import QuantmapError
from quantmap.corpus.formats import find_files
from quantmap.counts.pipeline import count_files
from quantmap.counts.settings import Counting

PIECES = [
    b"\t",
    b"\n",
    b"\r",
    b" ",
    b"<",
    b"</s>",
    b"<s>\n",
    b"\xe2",
    b"\xf0\x9f",
    b"\xc2\xa0",
    b"@",
]
PIECES += [b"_", b"'", b"-", b"&", b"NN", b"\t" * 20, b"x" * 70, b"<unknown>", b"\\ud800", b"'s"]
PIECES += [b"[[", b"]]", b"{{", b"|", b"\n{|", b"://", b"[[File:", b'"', b"(", b". "]


def mutate(data, rng):
    for _ in range(rng.randint(1, 5)):
        at = rng.randrange(len(data) + 1)
        piece = rng.choice([rng.choice(PIECES), rng.randbytes(rng.randint(0, 3))])
        data = data[:at] + piece + data[at + rng.choice([0, 0, 1, 5, 40]) :]
    return data


def plain_ukwac(data):
    classes, sentences = {"NN": "n", "VV": "v", "JJ": "j", "RB": "r", "ADJ": "j", "ADV": "r"}, [[]]
    classes |= {"VB": "v", "AJ": "j", "RR": "r", "RG": "r", "RL": "r", "RT": "r"}
    ends_at_stops = not re.search(rb"^</?s\b", data, re.M)
    for line in data.decode("latin-1").split("\n"):
        fields = line.rstrip("\r ").split("\t")
        if len(fields) == 3 and re.match("[^a-z]", fields[1]):
            lemma = fields[0] if fields[2] in ("", "_", "<unknown>") else fields[2]
            letter = classes.get(fields[1][:2]) or classes.get(fields[1][:3])
            if fields[1][:3] == "NNP" or (fields[1][:2] == "VB" and lemma in ("be", "do", "have")):
                letter = None
            if ends_at_stops and fields[1].startswith(("SENT", ".")):
                sentences.append([])
            elif letter and lemma and not lemma[0] == lemma[-1] == "@":
                sentences[-1].append(f"{re.sub(SPACE, '_', lemma.lower())}-{letter}")
        elif (
            line.startswith("CURRENT URL")
            or (ends_at_stops and fields == [""])
            or (len(fields) == 1 and re.match(r"</?(s|text)($|[\x00-`])", line))
        ):
            sentences.append([])
    return sentences


SPACE = r"[\t-\r \x1c-\x1f\x85\xa0]"

if __name__ == "__main__":
    folder, rng, results = Path(sys.argv[1]), random.Random(0), 0
    for _ in range(int(sys.argv[2])):
        format = rng.choice([*SAMPLES, "ukwac", "ukwac"])
        data = mutate(SAMPLES[format].encode(), rng)
        (folder / "corpus").write_bytes(data)
        try:
            count_files(find_files([folder / "corpus"], format), folder / "out", Counting())
        except QuantmapError:
            continue
        results += 1
        if format == "ukwac":
            assert cells(folder / "out") == brute_force(plain_ukwac(data)), data
    assert results > int(sys.argv[2]) // 5
