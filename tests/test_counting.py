"""Counts and spaces, against brute force and other libraries."""

import bz2
import gzip
import lzma
import math
from collections import Counter

import numpy as np
import pytest
import world
from backports import zstd
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from quantmap.corpus import blocks, scan
from quantmap.corpus.formats import find_files
from quantmap.counts import cooccurrence
from quantmap.counts.matrix import Counts
from quantmap.counts.pipeline import count_files
from quantmap.counts.settings import Counting
from quantmap.counts.vocabulary import choose_vocabulary
from quantmap.vectors.ppmi import Weighting, ppmi
from quantmap.vectors.svd import truncated_svd

WORDS = st.sampled_from([f"{stem}-{c}" for stem in ("a", "bb", "é", "x" * 40) for c in "nvjr"])
SENTENCES = st.lists(st.lists(WORDS, min_size=1, max_size=9), min_size=1, max_size=12)


def cells(folder):
    counts = Counts.load(folder)
    targets, contexts = (counts.vocabulary.words(r).to_pylist() for r in ("target", "context"))
    matrix = sparse.vstack(list(counts.row_blocks())).todok()
    return {(targets[row], contexts[column]): n for (row, column), n in matrix.items()}


def count(path, out, cores=1, concepts=(), **settings):
    count_files(find_files([path], "ukwac"), out, Counting(**settings), concepts, cores)
    return cells(out)


def brute_force(sentences, targets=99, contexts=99, window="sentence"):
    frequencies = Counter(word for sentence in sentences for word in sentence)
    ranked = sorted(frequencies, key=lambda word: (-frequencies[word], word))
    return Counter(
        (target, context)
        for sentence in sentences
        for i, target in enumerate(sentence)
        for j, context in enumerate(sentence)
        if i != j and (window == "sentence" or abs(i - j) <= window)
        if target in ranked[:targets] and context in ranked[:contexts]
    )


@given(SENTENCES, st.integers(1, 20), st.integers(1, 20), st.sampled_from(["sentence", 1, 3]))
def test_counts_equal_brute_force(tmp_path, sentences, targets, contexts, window):
    (tmp_path / "c").write_text(world.ukwac(sentences), "latin-1")
    settings = {"targets": targets, "contexts": contexts, "window": window}
    assert count(tmp_path / "c", tmp_path / "out", **settings) == brute_force(sentences, **settings)


def test_sharding_cores_compression_and_passes_change_nothing(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    sentences = [[f"w{n}-n" for n in random.zipf(1.3, 8) % 90] for _ in range(900)]
    expected = brute_force(sentences)
    packers = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress}
    packers |= {".xz": lzma.compress, ".zst": zstd.compress}
    for number, (suffix, pack) in enumerate(packers.items()):
        (folder := tmp_path / "many" / str(number) / "nested").mkdir(parents=True)
        (folder / f"part{suffix}").write_bytes(pack(world.ukwac(sentences[number::5]).encode()))
    (tmp_path / "one").write_text(world.ukwac(sentences))
    for module in (blocks, scan):
        monkeypatch.setattr(module, "BLOCK_BYTES", 5000)
    monkeypatch.setattr(cooccurrence, "ROWS_PER_FILE", 7)
    monkeypatch.setattr(cooccurrence, "MOST_CELLS", 3000)
    monkeypatch.setattr(cooccurrence, "BATCH_BYTES", 2000)
    monkeypatch.setattr(cooccurrence, "MOST_BATCHES", 3)
    for name, cores in (("one", 1), ("one", 3), ("many", 2)):
        assert count(tmp_path / name, tmp_path / "out", cores) == expected


@pytest.mark.slow
def test_two_shards_of_two_billion_pairs_pass_32_bits(tmp_path):
    sentence, scans = ["a-n"] * 1000, [tmp_path / "first", tmp_path / "second"]
    (tmp_path / "c").write_text(world.ukwac([sentence]) * 2200)
    for folder in scans:
        scan.scan(find_files([tmp_path / "c"], "ukwac"), folder)
    cooccurrence.count_pairs(scans, choose_vocabulary(scans, 1, 1), tmp_path / "out", "sentence")
    assert cells(tmp_path / "out") == {("a-n", "a-n"): 2 * 2200 * 1000 * 999}
    assert 2 * 2200 * 1000 * 999 > 2**32


def test_a_batch_too_long_for_narrow_spans_is_counted_exactly(tmp_path, monkeypatch):
    monkeypatch.setattr(cooccurrence, "BATCH_BYTES", 1 << 30)
    sentences, repeats = [["a-n", "b-n", "c-n"] * 3], 2**22 // 9 + 1
    (tmp_path / "c").write_text(world.ukwac(sentences) * repeats + world.ukwac([["a-n", "z-n"]]))
    expected = {pair: n * repeats for pair, n in brute_force(sentences).items()}
    expected |= {("a-n", "z-n"): 1, ("z-n", "a-n"): 1}
    assert count(tmp_path / "c", tmp_path / "out") == expected


def test_a_concept_is_a_target_whatever_its_rank(tmp_path):
    (tmp_path / "c").write_text(world.ukwac([["a-n", "a-n", "a-n", "bean-n", "bat-n", "z-n"]]))
    found = count(
        tmp_path / "c", tmp_path / "o", 1, ["beans", "bat_(animal)"], targets=1, contexts=1
    )
    assert found == {("a-n", "a-n"): 6, ("bean-n", "a-n"): 3, ("bat-n", "a-n"): 3}


@given(st.integers(0, 99), st.sampled_from([1, 0.75]), st.sampled_from([1, 2]))
def test_ppmi_equals_brute_force(seed, smoothing, shift):
    counts = np.random.default_rng(seed).poisson(0.7, (7, 5)) * 3_000_000_000
    parts = [sparse.csr_array(counts[:3]), sparse.csr_array(counts[3:])]
    weighted = ppmi(lambda: iter(parts), Weighting(smoothing=smoothing, shift=shift))
    found = sparse.vstack(list(weighted())).toarray()
    totals = [float(total) ** smoothing for total in counts.sum(axis=0)]
    for (row, column), n in np.ndenumerate(counts):
        ratio = n and n / counts[row].sum() / (totals[column] / sum(totals)) / shift
        assert found[row, column] == pytest.approx(math.log(max(ratio, 1)), abs=1e-12)


@pytest.mark.parametrize(
    ("shape", "density"),
    [((60, 40), 0.3), ((1500, 1400), 0.1), ((1500, 1400), 0.01), ((300, 1400), 0.3)],
)
def test_svd_agrees_with_lapack(shape, density):
    matrix = sparse.random_array(shape, density=density, rng=0, format="csr")
    matrix = sparse.csr_array(matrix * np.arange(1, shape[1] + 1) ** -0.3)
    left, values = truncated_svd(lambda: iter([matrix[:25], matrix[25:]]), 20)
    exact_left, exact_values, _ = np.linalg.svd(matrix.toarray(), full_matrices=False)
    np.testing.assert_allclose(values, exact_values[:20], rtol=1e-5)
    np.testing.assert_allclose(np.abs((left * exact_left[:, :20]).sum(axis=0)), 1, atol=1e-3)


def test_svd_stops_at_the_rank():
    random = np.random.default_rng(0)
    matrix = sparse.csr_array(random.random((30, 3)) @ random.random((3, 20)))
    assert len(truncated_svd(lambda: iter([matrix]), 10)[1]) == 3


def test_exports_are_read_by_other_tools(cli, tmp_path):
    (tmp_path / "c").write_text(world.corpus(0))
    summary = cli("count", tmp_path / "c", "--format", "ukwac", "--out", tmp_path / "o").stdout
    assert "3,600 tokens" in summary and "600 sentences" in summary
    lines = map(str.split, cli("export", tmp_path / "o", "--format", "sm").stdout.splitlines())
    assert {(t, c): int(n) for t, c, n in lines} == cells(tmp_path / "o")
    spaces = []
    for exponent in (0, 1):
        arguments = "--format", "word2vec", "--dimensions", 5, "--exponent", exponent
        (tmp_path / "v").write_text(cli("export", tmp_path / "o", *arguments).stdout)
        spaces.append(KeyedVectors.load_word2vec_format(tmp_path / "v"))
    np.testing.assert_allclose(spaces[0].vectors.T @ spaces[0].vectors, np.eye(5), atol=1e-5)
    assert spaces[1].similarity("crow-n", "owl-n") > spaces[1].similarity("crow-n", "bus-n") + 0.3


def test_counting_never_overwrites_other_files(cli, tmp_path):
    (tmp_path / "c").write_text(world.corpus(0))
    result = cli("count", tmp_path / "c", "--format", "ukwac", "--out", tmp_path, code=1)
    assert "would replace the input" in result.stderr and (tmp_path / "c").exists()
