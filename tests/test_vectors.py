"""Files of vectors, and how a concept finds its word."""

import gzip
import io

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from quantmap import QuantmapError
from quantmap.vectors.embedder import concept_vectors
from quantmap.vectors.files import check_vectors, read_vectors, write_word2vec
from quantmap.vectors.space import Space
from quantmap.vectors.word_vectors import WordVectors

WORDS = st.lists(st.text("abcé=<_09", min_size=1, max_size=6), min_size=4, max_size=4, unique=True)
MATRICES = arrays(np.float32, (4, 3), elements=st.floats(-1e6, 1e6, width=32))


@given(WORDS, MATRICES, st.sampled_from(["v.txt", "v.bin", "v.bin.gz", "v.vec.bz2", "glove.txt"]))
def test_reads_what_gensim_writes(tmp_path, words, matrix, name):
    theirs = KeyedVectors(3)
    theirs.add_vectors(words, matrix)
    theirs.save_word2vec_format(
        str(tmp_path / name), binary="bin" in name, write_header="glove" not in name
    )
    space = read_vectors(tmp_path / name)
    assert space.words == words and np.array_equal(space.vectors, matrix)


@given(WORDS, MATRICES)
def test_gensim_reads_what_is_written(tmp_path, words, matrix):
    write_word2vec(Space(words, matrix), out := io.BytesIO())
    (tmp_path / "v").write_bytes(out.getvalue())
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "v")
    assert theirs.index_to_key == words and np.array_equal(theirs.vectors, matrix)


@given(st.binary(max_size=60), st.sampled_from([b"", b"2 2\n", b"1 2\ncat "]))
def test_any_bytes_give_vectors_or_a_clear_error(tmp_path, data, start):
    (tmp_path / "v").write_bytes(start + data)
    try:
        assert np.isfinite(read_vectors(tmp_path / "v").vectors).all()
    except QuantmapError as error:
        assert str(tmp_path) in str(error)


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("owl 1 2\nant 3 4\n", "ant"),
        ("2 2\nowl 1 2\nfire ant 3 4\n", "fire ant"),
        ("\ufeff2 2\r\nowl 1 2 \r\n\r\nant\t3\t4 \r\n", "ant"),
        ("3 2\nowl 1 2\nowl 5 6\nant 3 4\n", "ant"),
    ],
)
def test_untidy_files(tmp_path, text, second):
    (tmp_path / "v").write_text(text, newline="")
    space = read_vectors(tmp_path / "v")
    assert space.words == ["owl", second] and space.vectors.tolist() == [[1, 2], [3, 4]]
    assert check_vectors(tmp_path / "v") == (2, 2)


def test_a_repeated_word_is_reported(cli, tmp_path):
    (tmp_path / "v").write_text("owl 1 2\nowl 5 6\n")
    assert "'owl', line 2" in cli("vectors", tmp_path / "v").stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"2 2\nowl 1 2\nant 3\n", "line 3: 1 numbers where 2"),
        (b"owl 1 2\nant 3 4 5\n", "line 2: 3 numbers where 2"),
        (b"1 2\nowl 1 2\nant 3 4\n", "promises 1 words, but 2"),
        (b"2 2\nowl 1 nan\nant 3 4\n", "'owl' has a value that is not a number"),
        (b"2 2\nowl " + bytes(8) + b"ant " + bytes(5), "word 2: .*truncated"),
        (b"2 2\rowl 1 2\rant 3 4\r", "line 1: several words' vectors on one line"),
        (b"owl 1 2\nant 3 4 bee 5 6\n", "line 2: several words' vectors"),
        (b"", "expected a word and its numbers"),
        (gzip.compress(b"owl 1 2\n" * 99)[:-6], "truncated"),
        (b"owl " + b"1 " * 600_000, "over 1 MB"),
    ],
    ids=range(10),
)
def test_damaged_files(tmp_path, content, message):
    (tmp_path / "v").write_bytes(content)
    with pytest.raises(QuantmapError, match=message):
        read_vectors(tmp_path / "v")


def test_keeps_the_first_words_and_those_wanted(tmp_path):
    (tmp_path / "v").write_text("a 1 1\nb 2 2\nc 3 3\nFire_Ant 4 4\n")
    assert read_vectors(tmp_path / "v", 1, {"fire_ant"}).words == ["a", "Fire_Ant"]


def test_how_concepts_reach_vectors():
    words = ["Bat", "bat", "jay-n", "bean-n", "Polar_Bear", "groundhog-n", "hog-n", "t-shirt"]
    space = Space(words, np.eye(8, dtype=np.float32), np.array([9, 9, 9, 9, 9, 2, 9, 9]))
    expected = {
        "bat_(animal)": (1, "sense tag dropped"),
        "bluejay": (2, "head of compound"),
        "beans": (3, "singular"),
        "polar_bear": (4, "other letter case"),
        "t_shirt": (7, "exact"),
        "groundhog": (None, "too rare"),
        "kouprey": (None, "missing"),
    }
    vectors, matches = concept_vectors(WordVectors(space), list(expected))
    assert [(found.row, found.rule) for found in matches] == list(expected.values())
    assert np.isnan(vectors[-2:]).all() and vectors[0, 1] == 1
