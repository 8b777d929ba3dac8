"""How long counting and its arithmetic take, each beside a peer in the same run. Linux only.

    python benchmarks/run.py WIKIPEDIA_FOLDER SCRATCH_FOLDER [PART...]

WIKIPEDIA_FOLDER holds WikiExtractor output. The inputs (2 GB) are made once, in SCRATCH_FOLDER.
The parts are tagged, raw, bzip2, svd and plsr. $ROUNDS is how often each is run.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import corpus
import numpy as np
from ikpls.numpy import PLS
from scipy import sparse
from scipy.sparse.linalg import svds
from sklearn.cross_decomposition import PLSRegression
from threadpoolctl import threadpool_limits
from xopen import xopen

from quantmap.counts.matrix import Counts
from quantmap.mapping.pls import fit_pls
from quantmap.vectors.ppmi import Weighting, ppmi
from quantmap.vectors.svd import truncated_svd

SKLEARN_COUNT = [sys.executable, Path(__file__).with_name("peer.py")]
COUNT = [Path(sys.executable).with_name("quantmap"), "count"]
CLASSES = {tag: letter for letter, tag in corpus.TAGS.items()}
ROUNDS = int(os.getenv("ROUNDS", "3"))
Result = TypeVar("Result", float, tuple[float, float])


@cache
def content_word(line: bytes) -> bytes:
    fields = line.decode("latin-1").split()
    is_content = len(fields) == 3 and fields[1] in CLASSES
    return (
        f"{fields[2]}-{CLASSES[fields[1]]} ".encode()
        if is_content
        else b"\n" * (fields == ["</s>"])
    )


def prepare(wikipedia: Path, scratch: Path) -> None:
    if (scratch / "ready").exists():
        return
    scratch.mkdir(parents=True, exist_ok=True)
    sentences = corpus.tagged_sentences(wikipedia)
    corpus.write_vertical(sentences, scratch / "100M.vert", 10**8, grows=False)
    with (scratch / "100M.vert").open("rb") as lines, (scratch / "content.txt").open("wb") as out:
        out.writelines(map(content_word, lines))
    with (scratch / "wiki.txt").open("wb") as out:
        for file in sorted(wikipedia.iterdir()):
            with xopen(file, "rb") as text:
                shutil.copyfileobj(text, out)
    packed = b"".join(file.read_bytes() for file in sorted(wikipedia.glob("*.bz2")))
    (scratch / "wiki.bz2").write_bytes(packed * 3)
    (scratch / "ready").touch()


def process(command: list[object], cores: int = 1, first: int = 0) -> tuple[float, float]:
    """The whole process's seconds, and its peak memory in GB."""
    for file in (part for part in command if isinstance(part, Path) and part.is_file()):
        with file.open("rb") as text:  # into memory, so that neither side waits for the disk
            hashlib.file_digest(text, "sha1")
    pinned = ",".join(map(str, sorted(os.sched_getaffinity(0))[first : first + cores]))
    timer = ["/usr/bin/time", "--format", "%e %M", "taskset", "--cpu-list", pinned]
    done = subprocess.run([*timer, *map(str, command)], capture_output=True, text=True, check=True)
    seconds, kilobytes = done.stderr.split()[-2:]
    return float(seconds), int(kilobytes) / 1e6


def timed(function: Callable[[], object]) -> float:
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def in_turn(*runs: Callable[[], Result]) -> list[Result]:
    """Each one's best of ROUNDS. Taking turns gives them the same share of a busy machine's lulls."""
    rounds = [[run() for run in runs] for _ in range(ROUNDS)]
    return [min(results) for results in zip(*rounds, strict=True)]


def show(step: str, ours: float, theirs: float, extra: str = "") -> None:
    print(f"| {step} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.2f}×{extra} |", flush=True)


def count(path: Path, format: str, cores: int = 1, first: int = 0) -> tuple[float, float]:
    shutil.rmtree(out := path.with_name(f"counts-{first}"), ignore_errors=True)
    return process([*COUNT, path, "--format", format, "--out", out, "--cores", cores], cores, first)


def tagged(scratch: Path) -> None:
    ours = partial(count, scratch / "100M.vert", "ukwac")
    one, peer = in_turn(
        ours, partial(process, [*SKLEARN_COUNT, "content", scratch / "content.txt"])
    )
    show("100M tagged tokens; scikit-learn", one[0], peer[0], f", {one[1]:.2f} GB")


def raw(scratch: Path) -> None:
    ours = partial(count, scratch / "wiki.txt", "wikiextractor")
    one, peer = in_turn(ours, partial(process, [*SKLEARN_COUNT, "raw", scratch / "wiki.txt"]))
    show("raw text; scikit-learn", one[0], peer[0], f", {one[1]:.2f} GB")


def bzip2(scratch: Path) -> None:
    """Two cores may share a cache or more, so two separate runs at once show what they can give."""
    ours = partial(count, scratch / "wiki.bz2", "wikiextractor")

    def at_once() -> tuple[float, float]:
        with ThreadPoolExecutor(2) as pool:
            return max(pool.map(partial(ours, 1), range(2)))

    two, one, both = in_turn(partial(ours, 2), partial(ours, 1), at_once)
    show("one bzip2 file on two cores; on one", two[0], one[0], f", {two[1]:.2f} GB")
    show("two such files at once, each on a core; in turn", both[0], 2 * one[0])


def svd(scratch: Path) -> None:
    count(scratch / "wiki.txt", "wikiextractor")
    counts = Counts.load(scratch / "counts-0")
    corner = sparse.vstack(list(counts.row_blocks()), "csr")[:12_000, :4_000]
    matrix = next(ppmi(lambda: iter([corner]), Weighting())())
    matrix.eliminate_zeros()
    blocks, found = [matrix[row : row + 1000] for row in range(0, 12_000, 1000)], []
    ours, theirs = in_turn(
        partial(timed, lambda: found.append(truncated_svd(lambda: iter(blocks), 300)[1])),
        partial(timed, lambda: found.append(svds(matrix, 300, solver="propack", rng=0)[1])),
    )
    error = np.abs(found[0] / np.sort(found[1])[::-1] - 1).max()
    show("SVD, 12,000 × 4,000; PROPACK", ours, theirs, f", within {error:.0e}")


def plsr(_: Path) -> None:
    """Vectors in clusters, and 11 features for each that follow from them, as in QMR."""
    random = np.random.default_rng(0)
    x = random.normal(size=(40, 300))[random.integers(40, size=400)] + random.normal(
        size=(400, 300)
    )
    scores = x @ random.normal(size=(300, 2172))
    y = (scores >= np.sort(scores)[:, [-11]]).astype(float)
    peers = (PLS(algorithm=number, scale_X=False, scale_Y=False) for number in (1, 2))
    ours, sklearn, *ikpls = in_turn(
        partial(timed, lambda: fit_pls(x, y, 50)),
        partial(timed, lambda: PLSRegression(50, scale=False).fit(x, y)),
        *(partial(timed, partial(peer.fit, x, y, 50)) for peer in peers),
    )
    show("PLSR; scikit-learn", ours, sklearn)
    show("PLSR; ikpls", ours, min(ikpls))


if __name__ == "__main__":
    wikipedia, scratch = map(Path, sys.argv[1:3])
    prepare(wikipedia, scratch)
    print("| step; peer | quantmap | peer | ratio |\n|---|---|---|---|")
    with threadpool_limits(1):
        for part in (tagged, raw, bzip2, svd, plsr):
            if part.__name__ in sys.argv[3:] or not sys.argv[3:]:
                part(scratch)
