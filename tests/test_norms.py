"""Norms in each layout, as people save them."""

import csv
import json

import pandas as pd
import pytest
import world
from hypothesis import given
from hypothesis import strategies as st

from quantmap import QuantmapError, read_norms
from quantmap.quantifiers.scale import QUANTIFIERS
from quantmap.sheets.questions import read_questions
from quantmap.sheets.writing import write_table

EXPECTED = {("cat", "has_fur"): 1.0, ("cat", "flies"): 0.0, ("dog", "has_fur"): 0.35}


@pytest.fixture
def read(tmp_path):
    def from_text(*texts, **options):
        for number, text in enumerate(texts):
            (tmp_path / f"{number}.csv").write_text(text, newline="")
        return read_norms(*(tmp_path / f"{n}.csv" for n in range(len(texts))), **options)

    return from_text


def shares(norms):
    return {(row.concept, row.feature): row.share for row in norms.pairs.itertuples()}


@pytest.mark.parametrize(
    "text",
    [
        "# by us, in May\n1\tcat\thas_fur\tall\tall\tmost\n2\tcat\tflies\tno\tno\tno\n3\tdog\thas_fur\tsome\tsome\tconcept\n",  # noqa: E501
        "cat,has_fur,all\ncat,flies,no\ndog,has_fur,some\n",
        "Quantifier,notes,Feature,Concept\nall,x,has fur,cat\nno,,flies,cat\nsome,,has_fur,dog\n,,flies,dog\n",  # noqa: E501
        "\ufeffOur pilot;;\r\n;;\r\nConcept;Feature;Share\r\nCat ;Has Fur;1\r\n;;\r\nCAT;flies;0\r\ndog;has_fur;0,35\r\n",  # noqa: E501
        "concept,feature,percent\ncat,has_fur,100\ncat,flies,0\ndog,has_fur,35%\n",
        "concept,has fur,flies\ncat,all,no\ndog,some,\n",
        "has fur,concept,flies\nall,cat,no\nsome,dog,NaN\n",
        "1.0,cat,has_fur,all\n#2,cat,flies,no\n# a note\n3.0,dog,has_fur,some\n",
        "Ratings, 2024\n\n,has fur,flies\ncat,100%,0%\ndog,35%,NA\n",
        "feature\tcat\tdog\nhas_fur\t1\t.35\nflies\t0\t\n",
        "concept,feature,annotator,label\ncat,has_fur,Al,all\ncat,flies,Al,no\ndog,has_fur,Bo,some\n",
    ],
)
def test_layouts(read, text):
    assert shares(read(text)) == pytest.approx(EXPECTED)


def test_counts_need_their_maximum(read):
    text = "exemplar,has fur,flies\ncat,20,0\ndog,7,\n"
    assert shares(read(text, maximum=20)) == pytest.approx(EXPECTED)
    with pytest.raises(QuantmapError, match=r"line 2: 20 is not between 0 and 1; .* maximum"):
        read(text)


NAMES = st.sampled_from(
    ["null", "nan", "na", "=1+1", "@a", "-", "a,b", 'say_"hi"', "é", "<b>", "a;b", "'=a"]
)
TABLES = st.dictionaries(st.tuples(NAMES, NAMES), st.sampled_from(QUANTIFIERS), min_size=1)


@given(TABLES, st.sampled_from([".tsv", ".csv", ".xlsx", ".parquet"]))
def test_what_is_written_is_read_back(tmp_path, labels, suffix):
    rows, path = [(*pair, label) for pair, label in labels.items()], tmp_path / f"n{suffix}"
    write_table(pd.DataFrame(rows, columns=["concept", "feature", "quantifier"]), path)
    assert sorted(map(tuple, read_norms(path).table().to_numpy()[:, :3])) == sorted(rows)
    assert list(map(tuple, read_questions(path).pairs.to_numpy()[:, :2])) == list(labels)
    if suffix == ".csv":
        cells = [cell for row in csv.reader(path.read_text().splitlines()) for cell in row]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


@given(
    st.text('cat,;\t"\n 1.%', max_size=50),
    st.sampled_from(["", "concept,feature,share\n", "individual,a\n"]),
)
def test_any_text_gives_norms_or_a_clear_error(read, text, header):
    try:
        assert read(header + text).pairs["share"].between(0, 1).all()
    except QuantmapError as error:
        assert "0.csv" in str(error)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "concept,feature,quantifier\na,b,all\na,c,smoe\n",
            "line 3: 'smoe' .*no, few, some, most, all",
        ),
        ("a,b,smoe\na,c,all\n", "line 1: 'smoe'"),
        ("concept,feature,share\na,b,0,5\n", "line 2: 4 cells"),
        ("concept,feature,quantifier\n,b,all\n", "line 2: .*needs both"),
        ('concept,feature,quantifier\na,"b,all\nc,d,no\n', "line 2: a quotation mark"),
        ("concept,feature,quantifier\na,b,\n", "no pair has a judgement"),
        ("concept,quantifier\na,all\n", "line 1: no column is named feature"),
        ("just a note\n", "no norms found"),
    ],
)
def test_bad_norms(read, text, message):
    with pytest.raises(QuantmapError, match=message):
        read(text)


VOTES = (
    "1,a,x,all,all,some\n2,a,y,concept,concept,all\n3,a,z,few,some,all\n4,b,x,concept,most,most\n"
)


def test_majority_mean_ties_and_kind(read):
    majority = read(VOTES)
    assert shares(majority) == {("a", "x"): 1, ("a", "z"): 0.35, ("b", "x"): 0.95}
    assert {(r.feature, r.what.split()[0]) for r in majority.remarks} == {
        ("y", "pairs"),
        ("z", "ties"),
    }
    assert shares(read(VOTES, gold="mean"))["a", "x"] == pytest.approx(2.35 / 3)
    assert shares(read(VOTES, weights={"some": 0.5}))["a", "z"] == 0.5


def test_one_annotator_repeated_is_no_agreement(read):
    assert read("1,a,x,all,all,all\n2,a,y,no,no,no\n3,b,y,few,few,few\n").agreement() is None


def test_merging_aligns_names_and_reports_conflicts(read):
    merged = read(
        "bat_(animal),flies,all\nowl,flies,all\n", "bat,flies,most\nbat,bites,few\ngull,flies,all\n"
    )
    assert merged.concepts == ["bat_(animal)", "gull", "owl"]
    assert shares(merged)["bat_(animal)", "flies"] == 1
    assert "all over most" in [remark.detail for remark in merged.remarks]


@pytest.mark.parametrize(
    "text",
    [
        "individual,kind,is_red,has_claws\nA,squirrel,yes,1\nB,squirrel,no,1\nC,squirrel,no,1\nD,whale,no,0\n",
        "individual,concept,property\nA,squirrel,is_red\nA,squirrel,has_claws\nB,squirrel,has_claws\nC,squirrel,has_claws\nD,whale,\n",
    ],
)
def test_individuals(read, text):
    expected = {("squirrel", "is_red"): 1 / 3, ("squirrel", "has_claws"): 1}
    assert shares(read(text)) == pytest.approx(expected | {("whale", f): 0 for _, f in expected})


def test_individuals_with_no_kind_are_sets(read):
    found = shares(read("individual,cat,black\nA,1,1\nB,1,0\nC,0,1\nD,0,1\nE,1,\n"))
    assert (found["cat", "black"], found["black", "cat"]) == pytest.approx((1 / 2, 1 / 3))


def test_the_command_keeps_the_model_labelled_mark(cli, tmp_path, files):
    (tmp_path / "n").write_text("# Model-labelled\na,b,all\n")
    (tmp_path / "again").write_text(cli("norms", tmp_path / "n", "--tsv").stdout)
    assert read_norms(tmp_path / "again").model_labelled
    summary = json.loads(cli("norms", files / "dense.tsv", "--json").stdout)
    assert (summary["pairs"], summary["concepts"], summary["features"]) == (
        len(world.dense_rows()),
        16,
        7,
    )
    assert not summary["model_labelled"]
