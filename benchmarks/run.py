"""Every speed target, as a ratio to a peer in the same run. Linux only: it pins processes to cores.

    python benchmarks/run.py WIKIPEDIA_FOLDER SCRATCH_FOLDER

WIKIPEDIA_FOLDER holds WikiExtractor output. The inputs (2 GB) are made once, in SCRATCH_FOLDER.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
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
ROUNDS = 3
Result = TypeVar("Result", float, tuple[float, float])


def prepare(wikipedia: Path, scratch: Path) -> None:
    if (scratch / "ready").exists():
        return
    scratch.mkdir(parents=True, exist_ok=True)
    sentences = corpus.tagged_sentences(wikipedia)
    for millions in (10, 100):
        corpus.write_vertical(sentences, scratch / f"{millions}M.vert", millions * 10**6)
    with (
        (scratch / "100M.vert").open(encoding="latin-1") as lines,
        (scratch / "content.txt").open("w") as out,
    ):
        for fields in map(str.split, lines):
            if fields == ["</s>"]:
                out.write("\n")
            elif len(fields) == 3 and fields[1] in CLASSES:
                out.write(f"{fields[2]}-{CLASSES[fields[1]]} ")
    with (scratch / "wiki.txt").open("wb") as out:
        for file in sorted(wikipedia.iterdir()):
            with xopen(file, "rb") as text:
                shutil.copyfileobj(text, out)
    (scratch / "ready").touch()


def process(command: list[object], cores: int = 1, first: int = 0) -> tuple[float, float]:
    """The whole process's seconds, and its peak memory in GB."""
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


def show(step: str, ours: float, theirs: float, target: str, extra: str = "") -> None:
    print(
        f"| {step} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.2f}×{extra} | {target} |",
        flush=True,
    )


def counting(scratch: Path) -> None:
    def count(name: str, format: str, cores: int = 1) -> tuple[float, float]:
        shutil.rmtree(scratch / "counts", ignore_errors=True)
        options = ["--format", format, "--out", scratch / "counts", "--cores", cores]
        return process([*COUNT, scratch / name, *options], cores)

    def count_twice() -> tuple[float, float]:
        """Two separate one-core counts at once, which shows what a second core can give here."""

        def on(core: int) -> tuple[float, float]:
            options = ["--format", "ukwac", "--out", scratch / f"counts-{core}"]
            return process([*COUNT, scratch / "100M.vert", *options], 1, core)

        with ThreadPoolExecutor(2) as pool:
            return max(pool.map(on, range(2)))

    twice, tenth, one, two, peer = in_turn(
        count_twice,
        partial(count, "10M.vert", "ukwac"),
        partial(count, "100M.vert", "ukwac"),
        partial(count, "100M.vert", "ukwac", 2),
        partial(process, [*SKLEARN_COUNT, "content", scratch / "content.txt"]),
    )
    show(
        "count, 100M tokens; scikit-learn",
        one[0],
        peer[0],
        "6×, under 2.5 GB",
        f", {one[1]:.2f} GB",
    )
    show("the same on two cores; on one", two[0], one[0], "")
    show("the same on two cores; half of two separate counts", two[0], twice[0] / 2, "0.9×")
    (scratch / "400M").mkdir(exist_ok=True)
    for copy in (scratch / "400M" / str(number) for number in range(4)):
        copy.unlink(missing_ok=True)
        copy.hardlink_to(scratch / "100M.vert")
    longer = in_turn(partial(count, "400M", "ukwac", 2), partial(count, "400M", "ukwac"))
    show("400M tokens on two cores; on one", longer[0][0], longer[1][0], "")
    memory = f", {tenth[1]:.2f} to {one[1]:.2f} GB"
    show("10M tokens; 100M", tenth[0], one[0], "at most 11×, memory flat", memory)
    raw, peer = in_turn(
        partial(count, "wiki.txt", "wikiextractor"),
        partial(process, [*SKLEARN_COUNT, "raw", scratch / "wiki.txt"]),
    )
    show("raw text; scikit-learn", raw[0], peer[0], "2×")


def svd(counts: Counts) -> None:
    corner = sparse.vstack(list(counts.row_blocks()), "csr")[:12_000, :4_000]
    matrix = next(ppmi(lambda: iter([corner]), Weighting())())
    matrix.eliminate_zeros()
    blocks, found = [matrix[row : row + 1000] for row in range(0, 12_000, 1000)], []
    ours, theirs = in_turn(
        partial(timed, lambda: found.append(truncated_svd(lambda: iter(blocks), 300)[1])),
        partial(timed, lambda: found.append(svds(matrix, 300, solver="propack", rng=0)[1])),
    )
    error = np.abs(found[0] / np.sort(found[1])[::-1] - 1).max()
    show("SVD, 12,000 × 4,000; PROPACK", ours, theirs, "4×, within 1e-5", f", within {error:.0e}")


def plsr() -> None:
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
    show("PLSR; scikit-learn", ours, sklearn, "10×")
    show("PLSR; ikpls", ours, min(ikpls), "6×")


if __name__ == "__main__":
    wikipedia, scratch = map(Path, sys.argv[1:])
    prepare(wikipedia, scratch)
    print("| step; peer | quantmap | peer | ratio | target |\n|---|---|---|---|---|")
    counting(scratch)
    with threadpool_limits(1):
        svd(Counts.load(scratch / "counts"))
        plsr()
