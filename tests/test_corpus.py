"""Each corpus format, and what happens to a file that is not what it is said to be."""

import bz2
import gzip
import json
import lzma
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
import pyarrow as pa
import pytest
import world
from backports import zstd
from hypothesis import given
from hypothesis import strategies as st

from quantmap import QuantmapError
from quantmap.corpus import blocks, documents
from quantmap.corpus.entries import entries_for
from quantmap.corpus.formats import FORMATS, find_files
from quantmap.corpus.interning import Numbering, Spans, intern
from quantmap.corpus.parts import list_parts, read_part
from quantmap.corpus.scan import _parser, scan
from quantmap.corpus.tagger import look_up
from quantmap.corpus.tally import read_tally
from quantmap.corpus.tokens import tokenise
from quantmap.corpus.wikitext import prose_of

PROSE = "The cats chased a small mouse. Dogs sing loudly in Paris."
EXPECTED = [["cat-n", "chase-v", "small-j", "mouse-n"], ["dog-n", "sing-v", "loudly-r"]]
TOKENS = [
    [("The", "the", "DT", "DET", "AT0"), ("cats", "cat", "NNS", "NOUN", "NN2"),
     ("have", "have", "VHP", "AUX", "VHB"), ("chased", "chase", "VVN", "VERB", "VVN-AJ0"),
     ("small", "small", "JJ", "ADJ", "AJ0"), ("mice", "mouse", "NNS", "NOUN", "NN2")],
    [("Dogs", "Dog", "NNS", "NOUN", "NN2"), ("sing", "sing", "VVP", "VERB", "VVB-NN1"),
     ("loudly", "loudly", "RB", "ADV", "AV0"), ("Paris", "Paris", "NP", "PROPN", "NP0")],
]  # fmt: skip


def tagged(line, opening, closing):
    return "".join(
        opening + "".join(line.format(*token, n=n) for n, token in enumerate(sentence, 1)) + closing
        for sentence in TOKENS
    )


def page(text, namespace=0, extra=""):
    return f"<page><ns>{namespace}</ns>{extra}<revision><text>{text}</text></revision></page>\n"


SAMPLES = {
    "ukwac": 'CURRENT URL http://a\n<text id="a&b">\n'
    + tagged("{0}\t{2}\t{1}\n", "<s>\n", "</s>\n"),
    "pukwac": tagged("{0}\t{1}\t{2}\t{n}\t0\tROOT\n", "<s>\n", "</text>\n</s>\n"),
    "conllu": tagged(
        "{n}\t{0}\t{1}\t{3}\t_\t_\t0\troot\t_\t_\n",
        "# text = x\n1-2\tx\t_\t_\t_\t_\t_\t_\t_\t_\n",
        "8.1\tgo\tgo\tVERB\t_\t_\t_\t_\t_\t_\n\n",
    ),
    "bnc": "<bncDoc>\n"
    + tagged('<hi><w c5="{4}" hw="{1}">{0} </w></hi>', '<s n="1">', '<c c5="PUN">.</c></s>\n')
    + "</bncDoc>\n",
    "wikiextractor": f'<doc id="1" title="T">\n{PROSE.replace("a small", "a<br>small")}\n</doc>\n',
    "mediawiki": "<mediawiki>\n"
    + page(PROSE.replace("cats", "[[Felis|cats]]{{cite|junk}}"))
    + page("Talk pages matter.", 1)
    + page("#REDIRECT [[birds]]", 0, "<redirect/>")
    + "</mediawiki>\n",
    "text": PROSE + "\n",
}


@pytest.fixture
def read(tmp_path):
    def sentences(content, format, name="corpus", encoding=None, **options):
        path = content if isinstance(content, Path) else tmp_path / name
        if path is not content:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        scan(find_files([path], format, encoding), tmp_path / "scan", **options)
        sentences.tally, words = read_tally(tmp_path / "scan"), []
        for table, ids in map(read_part, list_parts(tmp_path / "scan")):
            words += table.take(ids).to_pylist()
        return [line.split() for line in " ".join(w or "\n" for w in words).split("\n")[:-1]]

    return sentences


@pytest.mark.parametrize("format", SAMPLES)
def test_every_format_gives_the_same_words(read, format):
    text = SAMPLES[format]
    assert read(text, format) == EXPECTED
    assert read.tally.skipped_lines == 0
    assert read("\ufeff" + text.replace("\n", "\r\n").rstrip(), format) == EXPECTED
    assert read(text.encode("utf-16"), format, encoding="utf-16") == EXPECTED
    assert read(text, format, proper_nouns=True)[1][-1] == "paris-n"


@pytest.mark.parametrize("format", ["ukwac", "pukwac", "conllu", "wikiextractor", "text"])
@pytest.mark.parametrize("size", [301, 450])
def test_block_edges_cut_no_sentence(read, monkeypatch, format, size):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", size)
    assert read(SAMPLES[format] * 200, format) == EXPECTED * 200
    wide = gzip.compress((SAMPLES[format] * 200).encode("utf-16"))
    assert read(wide, format, "wide.gz", "utf-16") == EXPECTED * 200


@pytest.mark.parametrize("actual", [name for name in SAMPLES if name != "text"])
@pytest.mark.parametrize("declared", SAMPLES)
def test_a_file_in_another_format_is_named(read, actual, declared):
    if actual != declared:
        with pytest.raises(QuantmapError, match=f"corpus, line 1: this looks like {actual}"):
            read(SAMPLES[actual], declared)
    else:
        assert read(SAMPLES[actual], declared)


@pytest.mark.parametrize("format", SAMPLES)
@pytest.mark.parametrize("stream_bytes", [0, 7, 173])
def test_the_pieces_of_a_file_have_every_sentence_once(tmp_path, format, stream_bytes):
    first, rest = (
        SAMPLES[format].split("\n", 1) if format in ("bnc", "mediawiki") else ("", SAMPLES[format])
    )
    closing = FORMATS[format].closing.decode()
    data = f"\ufeff{first}\n{rest.replace(closing, '') * 6}{closing}\n".encode()
    if stream_bytes:  # as pbzip2 writes them, cut anywhere
        data = b"".join(
            bz2.compress(data[at : at + stream_bytes]) for at in range(0, len(data), stream_bytes)
        )
    (tmp_path / "corpus").write_bytes(data)
    pieces, words = find_files([tmp_path / "corpus"], format)[0].pieces(97, len(data) // 7), []
    for piece in pieces:
        for block in blocks.read_blocks(piece):
            words += map(str.lower, _parser(block.file)(block, False).words.to_pylist())
    assert len(pieces) > 1 and words == [word for each in EXPECTED * 6 for word in (*each, "")]


@pytest.mark.parametrize(
    "sentences",
    ["Dr. Lee saw J. K. Moss. | It rained!? | Yes... so it did.", "Cats, dogs, etc. | Fish, etc. swim.",
     "It is 3.5 m long (cf. Fig. 2. Or not). | No. 5 won. | He said no. | Go.",
     "She said “Stop. Now.” | He left the U.S. | The U.S. Army came.", 'A "stray mark. | It ends.',
     'He asked "Why?" and left. | See x.org/a.b now.', "One\u2028| two\r| three。| Four"],
)  # fmt: skip
def test_where_sentences_end(read, sentences):
    apart = [
        read(each, "text", proper_nouns=True)
        for each in f"cats {sentences}".replace("| ", "| cats ").split("|")
    ]
    assert [len(each) for each in apart] == [1] * len(apart)
    data = np.frombuffer(sentences.replace("| ", "").encode() + b"\n" * 64, np.uint8)
    starts, stops, _ = spans = Spans.with_room(2 * len(data))
    size = tokenise(data, len(data) - 64, *spans)
    assert np.sum(starts[:size] == stops[:size]) == len(apart)


@pytest.mark.parametrize("proper_nouns", [False, True])
def test_entries_in_bulk_are_the_taggers(proper_nouns):
    random = np.random.default_rng(0)
    parts = [
        "the",
        "Geese",
        "bear",
        "ran",
        "Zq",
        "xv",
        "7",
        "-",
        "'s",
        "’t",
        "É",
        "ly",
        "FRENCH",
        "I",
        "_",
        "a" * 30,
        *"ous men s mice ae teeth".split(),
    ]
    for _ in range(3):
        tokens = list({"".join(random.choice(parts, random.integers(1, 4))) for _ in range(1500)})
        rows, words = entries_for(pa.array(tokens), proper_nouns)
        found = [
            (tuple(words[n].as_py() if n >= 0 else None for n in row[:4]), *row[4:])
            for row in rows.tolist()
        ]
        assert found == [look_up(token, proper_nouns) for token in tokens]


@given(st.lists(st.lists(st.text("ab", max_size=5), max_size=40), max_size=6))
def test_numbering_equals_a_dictionarys(batches):
    numbering, expected = Numbering(), {}
    for batch in batches:
        strings = pa.array(["spare", *batch])[1:]
        assert list(numbering.find(strings)) == [expected.get(word, -1) for word in batch]
        assert list(numbering.add(strings)) == [
            expected.setdefault(w, len(expected)) for w in batch
        ]
    assert numbering.strings.to_pylist() == list(expected)


@pytest.mark.parametrize(
    ("source", "prose"),
    [("a {{x|{{y}}|z}}b<!-- c\n-->", "a b"), ("a<ref name=x/> b<ref>{{c}} <i>d</i></ref> e<br/>f", "a b e f"),
     ("[[Cat]]s [[Felis|purr]] [[Category:Pets|x]][[fr:Chat]]", "Cats purr"),
     ("x < y and z > 3", "x < y and z > 3"),
     ("[[File:A b.jpg|thumb|A [[big cat|lion]] rests]] c [[Image:x.png|200px]]", "A lion rests/c"),
     ("[http://a.org/b?c d e] https://f.org g <math>x^2</math>", "d e g"), ("[[File:A b.jpg]] c", "c"),
     ('{| class="t"\n! a !! style="s" | b\n|-\n| c || [[d|e]]\n|}\nf | g', "a/b/c/e/f | g")],
)  # fmt: skip
def test_what_is_left_of_wikitext(source, prose):
    lines = bytes(prose_of(source)).decode().split("\n")
    assert "/".join(" ".join(line.split()) for line in lines if line.strip()) == prose


def test_wikipedia_is_any_of_its_formats(read):
    as_json = json.dumps({"id": "1", "text": PROSE.replace("a small", "a&lt;br&gt;small")})
    for text in (SAMPLES["mediawiki"], SAMPLES["wikiextractor"], as_json):
        assert read(text, "wikipedia") == EXPECTED


def test_raw_text_keeps_concepts_names_and_tells_nouns_from_verbs(read):
    found = read("She took the pliers and a spade. The bear wants to fly.\n", "text")
    assert found == [["take-v", "pliers-n", "spade-n"], ["bear-n", "want-v", "fly-v"]]


def test_treetaggers_oddities(read):
    text = "<s>\nBlüte\tNN\t<unknown>\n<\tSYM\t<\n3rd\tJJ\t@ord@\nthat\tIN/that\tthat\n</s>\n"
    assert read(text.encode("latin-1"), "ukwac") == [["blüte-n"]]
    assert read.tally.tokens == 4


def test_stray_lines_and_endless_sentences_are_counted(read):
    text = world.ukwac([["a-n"] * 5]) + "junk\n" + world.ukwac([["b-n"] * 1001, ["c-n"]])
    assert read(text, "ukwac") == [["a-n"] * 5, ["c-n"]]
    assert (read.tally.skipped_lines, read.tally.long_sentences) == (1, 1)
    assert read.tally.first_skipped.endswith("corpus, line 9")


BOMB = '<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>\n'


@pytest.mark.parametrize(
    ("content", "format", "message"),
    [
        (tagged("{0}\t{1}\t{2}\n", "<s>\n", "</s>\n"), "ukwac", "line 2: .*columns swapped"),
        ("<s>\nthe\tDT\tthe\n</s>\n", "ukwac", "no content words"),
        ("", "text", "no content words"),
        ("cat\tNN\tcat\n" * 2000, "ukwac", "sentence marks missing"),
        ("<s>\ncafé\tNN\tcafé\n</s>\n".encode(), "ukwac", "looks like UTF-8"),
        (b"Cats purr.\ncaf\xe9\n", "text", "line 2: not valid utf-8"),
        (SAMPLES["bnc"][:-12], "bnc", "truncated"),
        (SAMPLES["mediawiki"][:-20], "mediawiki", "truncated"),
        (
            f"{BOMB}<mediawiki>\n{page('&b;')}</mediawiki>",
            "mediawiki",
            "line 3: .*undefined entity",
        ),
        (b"PK\x03\x04\x00\x00", "text", "Unpack"),
    ],
    ids=range(10),
)
def test_bad_input_stops_with_its_cause(read, tmp_path, content, format, message):
    with pytest.raises(QuantmapError, match=message):
        read(content, format)
    assert [path.name for path in tmp_path.iterdir()] == ["corpus"]


def test_an_endless_line_is_refused(read):
    with pytest.raises(QuantmapError, match="no sentence or line ends within 32 MB"):
        read(b"word " * 12_000_000, "text")


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.parametrize(
    ("suffix", "packer"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)]
)
def test_a_damaged_archive_is_an_error(read, suffix, packer, cores):
    packed = packer.compress(world.corpus(0).encode())
    assert len(read(packed, "ukwac", f"c.{suffix}", cores=cores)) == 600
    for damaged in (packed[: len(packed) // 2], packed[:-2], packed[:5] + packed[60:]):
        with pytest.raises(
            QuantmapError, match=rf"c\.{suffix}: unreadable .* truncated or damaged"
        ):
            read(damaged, "ukwac", f"c.{suffix}", cores=cores)


def test_several_formats_count_into_one_space(cli, tmp_path):
    for format in ("bnc", "ukwac", "text"):
        (tmp_path / format).write_text(SAMPLES[format])
    arguments = [a for f in ("bnc", "ukwac", "text") for a in (tmp_path / f, "--format", f)]
    cli("count", *arguments, "--out", tmp_path / "o", "--cores", 2)
    assert "cat-n mouse-n 3\n" in cli("export", tmp_path / "o", "--format", "sm").stdout


def test_real_conllu_against_a_plain_reading(read, beside_mirror):
    path, classes = (
        beside_mirror("formats/ewt.conllu"),
        {"NOUN": "n", "VERB": "v", "ADJ": "j", "ADV": "r"},
    )
    rows = [
        line.split("\t") for line in path.read_text().splitlines() if line.split("\t")[0].isdigit()
    ]
    lemmas = [(r[1] if r[2] == "_" else r[2], r[3]) for r in rows if r[3] in classes]
    expected = Counter(f"{lemma.lower()}-{classes[tag]}" for lemma, tag in lemmas)
    assert Counter(word for sentence in read(path, "conllu") for word in sentence) == expected
    assert read.tally.tokens == len(rows)


@pytest.mark.parametrize(
    ("name", "format", "word"),
    [
        ("pukwac.gz", "pukwac", "hooligan-n"),
        ("wacky-3col-german.txt", "ukwac", "töten-v"),
        ("bnc-FX8.xml", "bnc", "abdominal-j"),
        ("wikiextractor-doc.txt", "wikiextractor", "philosophy-n"),
        ("wikiextractor.jsonl", "wikiextractor", "hierarchy-n"),
        ("mediawiki-tables.xml.bz2", "mediawiki", "confidence-n"),
    ],
)
def test_real_samples(read, beside_mirror, name, format, word):
    assert any(word in sentence for sentence in read(beside_mirror(f"formats/{name}"), format))
    assert read.tally.skipped_lines == 0


@pytest.mark.slow
def test_fuzzing_with_bounds_checks(tmp_path):
    environment = os.environ | {
        "NUMBA_BOUNDSCHECK": "1",
        "NUMBA_CACHE_DIR": str(tmp_path / "numba"),
    }
    script = Path(__file__).with_name("fuzz.py")
    done = subprocess.run([sys.executable, script, tmp_path, "700"], env=environment, timeout=300)
    assert done.returncode == 0


def test_a_long_paragraph_is_split_like_short_ones(read):
    assert read(f"{PROSE} " * 500, "text") == EXPECTED * 500
    assert read(f"{PROSE}\n{'cats and ' * 3000}mice. {PROSE}", "text") == EXPECTED * 2
    assert read.tally.long_sentences == 1


@given(st.lists(st.tuples(st.text("ab", max_size=40), st.sampled_from("\0nv"))))
def test_interning_equals_arrows_dictionary(words):
    words = [("a" * 14 * (len(word) % 3) + word, letter) for word, letter in words]
    stops = np.cumsum([len(word) for word, _ in words], dtype=np.uint32)
    starts = np.r_[np.uint32(0), stops[:-1]]
    letters = np.array([ord(letter) for _, letter in words], np.uint8)
    text = np.frombuffer("".join(word for word, _ in words).encode() + b"x" * 16, np.uint8)
    spelt = [f"{word}-{letter}".removesuffix("-\0") for word, letter in words]
    expected = pa.array(spelt, pa.string()).dictionary_encode()
    with mock.patch("quantmap.corpus.interning.FIRST_ROOM", 2):
        assert intern(text, Spans(starts, stops, letters), len(words)).equals(expected)


@pytest.mark.parametrize("size", [333, 4096, 10**6])
def test_lines_are_numbered_across_blocks(read, monkeypatch, size):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", size)
    text = world.corpus(0)
    read(text + "junk\n" + text, "ukwac")
    assert read.tally.first_skipped.endswith(f"line {len(text.splitlines()) + 1}")


def test_a_wide_encoding_that_breaks_off_is_an_error(read):
    with pytest.raises(QuantmapError, match="corpus: not valid utf-16"):
        read((PROSE * 200).encode("utf-16")[:-1], "text", encoding="utf-16")


@given(st.lists(st.sampled_from([b"\n", b"<", b"&", b"{", b"a", b"b" * 31]), max_size=30))
def test_lines_with_markup_are_found_wherever_it_stands(pieces):
    data = b"".join(pieces)
    expected = [line.span() for line in re.finditer(rb"(?m)^.*[<&{].*", data)]
    assert documents._marked_lines(np.frombuffer(data, np.uint8)) == expected
