"""Words in context: modifiers, senses, generics in running text, and what a person would say."""

import gzip
import json
from dataclasses import replace

import pandas as pd
import pytest

import quantmap
from quantmap import QuantmapError
from quantmap.context.examples import further_examples
from quantmap.language import dependencies

PROSE = """Notes on birds

Owls have feathers, and they hunt at night. Yesterday my sister saw an owl.
Most geese eat plants. The goose in our garden is lame.

Snakes never have legs. Do cats fly?
"""


@pytest.fixture(scope="module")
def labels():
    return quantmap.load("english")


@pytest.fixture
def parser():
    if not dependencies.is_installed():
        pytest.skip("needs spaCy and its English model: run `make parser`")


@pytest.mark.parametrize(
    ("sentence", "concept", "quantifiers"),
    [
        ("Geese eat plants", "goose", ("most", "all")),
        ("Snakes have no legs", "snake", ("no",)),
        ("Dogs have two legs", "dog", ("no",)),
        ("Dogs usually bark", "dog", ("most", "all")),
        ("Bats are made of wood", "bat_(baseball)", ("most", "all")),
        ("Bats eat insects", "bat", ("most", "all")),
    ],
)
def test_short_sentences_need_no_parser(labels, monkeypatch, sentence, concept, quantifiers):
    monkeypatch.setattr(dependencies, "is_installed", lambda: False)
    found = labels.quantify(sentence)
    assert found.concept == concept and found.quantifier in quantifiers


def test_describe_names_its_sense_and_the_others(labels):
    first = labels.describe("bat")[0]
    assert first.sense and "bat_(baseball)" in " ".join(first.notes)
    assert labels.describe("bat (baseball)")[0].sense == "baseball"


def test_a_minority_that_stands_out_is_acceptable(labels):
    for sentence in ("Mosquitoes carry malaria", "Ducks lay eggs", "Lions have manes"):
        found = labels.quantify(sentence)
        assert found.share < 0.5 < found.acceptable
    for sentence in ("Cars are black", "Books are paperbacks", "Cats fly", "Owls do not fly"):
        assert labels.quantify(sentence).acceptable < 0.5


@pytest.mark.slow
def test_a_modifier_changes_what_it_touches_and_leaves_the_rest(english):
    pairs = {
        ("dead owls", "flies"): False,
        ("dead owls", "has_feathers"): True,
        ("dead kestrels", "is_alive"): False,
        ("female ducks", "lays_eggs"): True,
        ("wooden forks", "made_of_metal"): False,
        ("toy cars", "has_an_engine"): False,
        ("toy cars", "has_wheels"): True,
    }
    table = english.predict(list(pairs))
    assert list(table["share"] > 0.5) == list(pairs.values())
    assert table["note"].str.contains("restricted by|says so").all()
    assert not english.quantify("Taxis in New York are yellow").known


@pytest.mark.slow
def test_a_context_chooses_the_sense(english):
    contexts = ["He swung it at the pitch and hit a home run.", "It flew out of the cave at dusk."]
    table = english.predict(
        pd.DataFrame({"concept": "bat", "feature": "flies", "context": contexts})
    )
    assert list(table["share"] > 0.5) == [False, True] and table["sense"][0] == "baseball"
    assert english.describe("bat", context=contexts[0])[0].concept == "bat_(baseball)"


@pytest.mark.slow
def test_a_feature_with_no_labels_is_not_known(english):
    sentences = ["Ducks are ambidextrous", "Cars run on milk", "Cats speak fluent French at home"]
    assert not english.quantify(sentences)["known"].any()


@pytest.mark.slow
def test_generics_in_prose(english, parser, cli, tmp_path):
    (tmp_path / "notes.txt.gz").write_bytes(gzip.compress(PROSE.encode()))
    options = tmp_path / "notes.txt.gz", "--model", "english"
    result = cli("generics", *options, "--json", "--out", tmp_path / "found.csv")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(f["line"], f["concept"], f["feature"], f["stated"]) for f in found] == [
        (3, "owl", "has_feathers", None),
        (3, "owl", "hunts_at_night", None),
        (4, "goose", "eats_plants", "most"),
        (6, "snake", "has_legs", "no"),
    ]
    assert [found[row]["quantifier"] for row in (0, 2, 3)] == ["all", "all", "no"]
    assert "7 sentences: 3 about kinds" in result.stderr and "1 about an event" in result.stderr
    assert list(pd.read_csv(tmp_path / "found.csv")["concept"]) == ["owl", "owl", "goose", "snake"]


@pytest.mark.slow
def test_generics_in_conllu(english, parser, tmp_path):
    rows = [("1", "Cats"), ("2-3", "don't"), ("2", "do"), ("3", "n't"), ("4", "fly"), ("5", ".")]
    text = "# sent_id = 1\n" + "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in rows)
    (tmp_path / "a.conllu").write_text(text)
    (found,) = english.generics(tmp_path / "a.conllu")
    assert (found.line, found.feature, found.negated, found.answer.quantifier) == (
        2,
        "flies",
        True,
        "no",
    )
    (tmp_path / "a.conllu").write_text(text + "stray\n")
    with pytest.raises(QuantmapError, match="line 8"):
        list(english.generics(tmp_path / "a.conllu"))


@pytest.mark.slow
def test_a_modifier_is_learnt_from_the_nouns_own_label_where_it_has_one(english):
    fitted = english._answerer.fitted
    kind = next(iter(fitted.norms.restricted))
    norms = fitted.norms.about([kind.split()[1]])
    one = replace(norms, restricted={kind: {}})
    _, pairs, labels = further_examples(one, fitted.method, fitted.features)
    assert len(labels) and list(pairs.before) == list(labels)
