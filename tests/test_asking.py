"""One path for every question: the commands agree, and say no more than they know."""

import json
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import world

import quantmap
from quantmap.ask.choosing import _choose
from quantmap.language import dependencies
from quantmap.language.inflection import concept_forms, predicate_forms
from quantmap.language.statements import statement
from quantmap.quantifiers.scale import ALL, NO, PROBABILITIES

SAME = ["sense", *PROBABILITIES, "share", "quantifier", "known"]


@pytest.fixture(scope="module")
def labels():
    return quantmap.load("english")


def same(first, second):
    first, second = (t[SAME].fillna({"sense": ""}).reset_index(drop=True) for t in (first, second))
    pd.testing.assert_frame_equal(first, second, atol=1e-4, check_dtype=False)


def as_table(statements):
    rows = [vars(s) | {f"p_{q}": p for q, p in s.probabilities.items()} for s in statements]
    return pd.DataFrame(rows)


def agree_on(model, concepts, features, tmp_path):
    """Every way of asking, against `predict` on the plain names."""
    pairs = list(zip(concepts, features, strict=True))
    plain = model.predict(pairs)
    forms = [(concept_forms(c), predicate_forms(f)) for c, f in pairs]
    same(model.predict([(c.plural.title(), f.plural) for c, f in forms]), plain)
    quantified = [statement(ALL, *each) for each in forms]
    bare = [sentence.removeprefix("All ").capitalize() + "." for sentence in quantified]
    same(model.quantify(bare), plain)
    same(every := model.check(quantified), plain)
    same(none := model.check([statement(NO, *each) for each in forms]), plain)
    assert np.allclose(every["probability"], plain["p_all"], atol=1e-4)
    assert np.allclose(none["probability"], plain["p_no"], atol=1e-4)

    rows = [row for row, (_, f) in enumerate(forms) if f.plural.startswith(("are ", "have "))]
    denials = [forms[row][1].plural.replace("are ", "are not ", 1) for row in rows]
    denials = [f"do not {text}" if text.startswith("have ") else text for text in denials]
    negated = model.predict(
        [(concepts[row], text) for row, text in zip(rows, denials, strict=True)]
    )
    assert np.allclose(negated[PROBABILITIES[::-1]], plain[PROBABILITIES].iloc[rows], atol=1e-4)
    assert list(negated["known"]) == list(plain["known"].iloc[rows])

    for found in (
        *(as_table(model.describe(concept)) for concept in concepts[:6]),
        *(as_table(said) for feature in features[:3] if (said := model.which(feature))),
    ):
        same(model.predict(found[["concept", "feature"]]), found)
    if dependencies.is_installed():
        (tmp_path / "text.txt").write_text("\n\n".join(bare))
        found = list(model.generics(tmp_path / "text.txt"))
        assert len(found) > 0.7 * len(pairs)
        same(
            as_table(each.answer for each in found), plain.iloc[[each.line // 2 for each in found]]
        )


@pytest.mark.slow
def test_every_command_gives_a_labelled_pair_one_answer(labels, tmp_path):
    draw, table = random.Random(0), labels.complete()
    ambiguous = sorted(
        {c.partition("_(")[0] for c in labels.concepts if "(" in c} & set(labels.concepts)
    )
    concepts = draw.sample(ambiguous, 100) + draw.sample(labels.concepts, 100)
    # A plural such as "glasses" is a noun of its own.
    concepts = [c for c in concepts if concept_forms(c).plural not in {*labels.concepts} - {c}]
    concepts = [c for c in concepts if concept_forms(c).plural != c.replace("_", " ")]
    assert labels.quantify("Draughts are edible").text == "No draughts are edible"
    agree_on(labels, concepts, draw.choices(labels.features, k=len(concepts)), tmp_path)
    some = pd.concat(
        [table.sample(2000, random_state=0), table[table["concept"].str.startswith("crane")]]
    )
    again = labels.predict(some[["concept", "feature"]])
    same(again, some.assign(sense=again["sense"].to_numpy()))


@pytest.mark.slow
def test_every_command_gives_a_predicted_pair_one_answer(english, tmp_path):
    draw = random.Random(1)
    concepts = "beaver dead_owl crane kumquat black_cat bat toaster gaur violin bird".split() * 5
    features = [
        "a_penguin",
        "carries_diseases",
        "is_nimble",
        "an_instrument",
        "sleeps_in_caves",
    ] * 4
    agree_on(
        english,
        concepts,
        draw.sample(draw.choices(english.features, k=30) + features, 50),
        tmp_path,
    )


def test_a_word_keeps_its_usual_sense_unless_only_another_has_the_feature(labels):
    table = labels.predict(
        [("cranes", "fly"), ("crane", "made_of_metal"), ("chickens", "are white")]
    )
    assert list(table["sense"]) == ["bird", "machine", "bird"]
    assert labels.predict([("crane (machine)", "flies")])["quantifier"][0] == "no"


@pytest.mark.parametrize(
    ("ranks", "sense"),
    [([0.2, 3.0], 1), ([1.8, 3.5], 0), ([0.1, 0.9], 0), ([1.2, 1.5], 0), ([np.nan, 2.0], 1)],
)
def test_a_guess_changes_the_sense_only_if_the_usual_one_plainly_lacks_the_feature(ranks, sense):
    assert _choose(np.array([ranks]), is_last=True) == [sense]


ADDED = [("Dogs", "have four legs", "few"), ("cat", "is not black", "all"), ("cranes", "fly", "few"),
         ("goats", "do not carry luggage", "most")]  # fmt: skip


def test_added_norms_win_however_they_and_the_question_are_worded(tmp_path):
    model = quantmap.load("english", norms=world.write_norms(tmp_path / "n.tsv", ADDED))
    sentences = ["Few dogs have 4 legs", "All cats are not black", "No cat is black",
                 "Few cranes fly", "Few goats carry luggage"]  # fmt: skip
    table = model.check(sentences)
    assert set(table["probability"]) == {1} and set(table["source"]) == {"annotated"}
    assert model.quantify("A dog has four legs").quantifier == "few"
    assert {f.concept: f.quantifier for f in model.which("has_4_legs", 5000)}["dog"] == "few"


def test_added_norms_reach_complete(model_folder, tmp_path):
    added = world.write_norms(
        tmp_path / "n.tsv", [("owls", "do not fly", "all"), ("wugs", "fly", "some")]
    )
    table = quantmap.load(model_folder, norms=added).complete().set_index(["concept", "feature"])
    assert list(table["quantifier"][[("owl", "flies"), ("wug", "flies")]]) == ["no", "some"]


@pytest.mark.slow
def test_added_norms_hold_under_a_modifier(english, tmp_path):
    model = quantmap.load("english", norms=world.write_norms(tmp_path / "n.tsv", ADDED))
    table = model.quantify(
        ["Brown dogs have four legs", "Old cats are black", "Hungry dogs have four legs"]
    )
    assert list(table["quantifier"]) == ["few", "no", "few"]


def test_a_negated_label_is_scored_as_a_look_up(labels, tmp_path):
    rows = [
        ("cow", "does not fly", "all"),
        ("eel", "has no legs", "all"),
        ("owl", "is not a bird", "no"),
    ]
    scores = labels.evaluate(world.write_norms(tmp_path / "n.tsv", rows)).scores
    assert scores["trained_pairs"]["pairs"] == 3 and scores["all"]["accuracy"]["value"] == 1


def test_labels_are_as_sure_as_a_second_labelling(labels):
    table = labels.predict([(c, f) for c in labels.concepts[::20] for f in labels.features])
    stated = table[PROBABILITIES].max(axis=1)
    assert 0.74 < stated[table["quantifier"] != "no"].mean() < 0.84 and stated.max() < 1
    assert stated[table["quantifier"] == "no"].mean() > 0.98 and table["known"].all()
    is_kept = table["quantifier"] == table["annotated"].str.split().str[0]
    assert (is_kept | table["note"].str.contains("its kinds include an exception")).all()


def test_only_a_model_of_listed_features_takes_a_speaker_on_trust(labels, model):
    assert model.quantify("Yaks have wheels").quantifier == "all"
    assert model.quantify("Yaks have wheels", given_relevant=False).quantifier == "no"
    assert labels.quantify("Cows have wheels").quantifier == "no"
    assert labels.quantify("Cows have wheels", given_relevant=True).quantifier != "no"


def test_what_is_not_known_shows_no_guess_outside_json(cli, model_folder):
    for command in (
        ("quantify", "Justices fly"),
        ("check", "All justices fly"),
        ("describe", "justice"),
    ):
        said = cli(*command, "--model", model_folder, "--allow-groups").stdout
        assert said.startswith("It is not known") and not any(map(str.isdigit, said))
    found = json.loads(
        cli("check", "All justices fly", "--model", model_folder, "--allow-groups", "--json").stdout
    )
    assert not found["known"] and 0 <= found["probability"] <= 1


@pytest.mark.slow
def test_the_taxonomy_and_the_words_settle_what_they_can(english):
    true = ["All cellos are instruments", "Some birds are penguins", "Not all dogs are poodles",
            "All black cats are black", "No flightless birds fly", "All wooden chairs are made of wood",
            "Some trees are oaks", "No trout is a penguin", "All small red boats are red"]  # fmt: skip
    table = english.check(true)
    assert list(table["sentence"][~(table["known"] & (table["probability"] > 0.9))]) == []


def test_a_batch_with_no_answer_still_has_its_rows(cli, model_folder, tmp_path):
    (tmp_path / "p.csv").write_text("concept,feature\nwug,flies\nwomen,fly\n")
    result = cli(
        "predict", tmp_path / "p.csv", "--model", model_folder, "--out", tmp_path / "r.csv"
    )
    assert (
        len(pd.read_csv(tmp_path / "r.csv")) == 2 and "2 of 2 pairs are left blank" in result.stderr
    )


def test_in_a_notebook(model):
    assert "32 concepts" in repr(model) and repr(model.quantify("Owls fly")).startswith(
        "Most owls fly  ("
    )
    table = model.check(["All owls fly", "what?", "Some owls fly"])
    assert list(table["probability"].fillna(-1)) == [0, -1, 1] and "cannot read" in table["note"][1]
    grid = model.matrix(["Owls", "wug", "justice"], ["fly", "has_fur"], guesses=False)
    assert list(grid.loc["Owls"]) == [0.95, 0] and grid.iloc[1:].isna().all(axis=None)


def test_a_labelled_question_loads_no_heavy_library(labels):
    code = "import sys, quantmap.cli.main as cli\n"
    code += "for words in (['describe', 'crane'], ['quantify', 'Bats fly'], ['check', 'All cats purr']):\n"
    code += (
        "    cli.main([*words, '--model', 'english'], standalone_mode=False)\nprint(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy = {"onnxruntime", "pandas", "pydantic", "scipy", "sklearn", "spacy"}
    assert not heavy & set(loaded.stdout.split())
