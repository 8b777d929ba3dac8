"""`quantmap evaluate`, against scikit-learn and SciPy."""

import json

import numpy as np
import pandas as pd
import pytest
import world
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn import metrics

import quantmap
from quantmap import QuantmapError
from quantmap.ask.scoring import evaluate_held_out
from quantmap.datasets import conversion
from quantmap.evaluation.bootstrap import Bootstrap

WORDS = ["owl", "cat", "bus", "saw", "raven", "yak", "tram"]
FEATURES = ["has_wings", "has_fur", "has_wheels", "flies", "has_horns"]


def judgements(path, values, **columns):
    table = pd.DataFrame([(c, f) for c in WORDS for f in FEATURES], columns=["concept", "feature"])
    table.assign(value=values, **columns).to_csv(path, index=False)
    return table.to_numpy()


def test_yes_and_no_are_scored_as_scikit_learn_does(model, tmp_path):
    gold = np.random.default_rng(0).random(35) < 0.4
    pairs = judgements(tmp_path / "n.csv", np.where(gold, "Yes", "no"))
    found, shares = model.evaluate(tmp_path / "n.csv"), model.predict(pairs)["share"]
    assert (found.pairs, found.labels, found.question) == (35, "yes or no", "open")
    expected = {"auc": metrics.roc_auc_score(gold, shares)} | {
        name: getattr(metrics, f"{name}_score")(gold, shares >= 0.5)
        for name in ("f1", "precision", "recall", "accuracy")
    }
    scores = found.scores["all"]
    assert {name: scores[name]["value"] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert scores["auc"]["low"] < scores["auc"]["value"] < scores["auc"]["high"]
    sizes = {group: each["pairs"] for group, each in found.scores.items()}
    assert (sizes["unseen_concepts"], sizes["unseen_features"]) == (15, 7)
    assert (sizes["trained_pairs"], sizes["untrained_pairs"]) == (7, 28)


def test_ratings_with_types_through_the_command(cli, model, model_folder, tmp_path):
    gold = np.random.default_rng(0).integers(8, size=35)
    kinds = ["part", "part", "part", "Motion", "part"] * 7
    pairs = judgements(tmp_path / "n.csv", gold, type=kinds)
    with (tmp_path / "n.csv").open("a") as file:
        file.write("wug,flies,3,motion\n")
    options = tmp_path / "n.csv", "--model", model_folder, "--maximum", 7
    result = cli("evaluate", *options, "--json", "--out", tmp_path / "answers.tsv")
    found, shares = json.loads(result.stdout), model.predict(pairs)["share"]
    assert (found["pairs"], found["skipped"]) == (35, 1) and "1 of 36 pairs" in result.stderr
    assert found["scores"]["all"]["spearman"]["value"] == pytest.approx(
        spearmanr(gold, shares)[0], abs=1e-4
    )
    assert {row["type"]: row["pairs"] for row in found["by_type"]} == {"part": 28, "motion": 7}
    errors = pd.read_csv(tmp_path / "answers.tsv", sep="\t")["error"]
    assert list(errors) == pytest.approx(sorted(abs(shares - gold / 7), reverse=True), abs=1e-5)
    assert "question: open, as these norms also judge" in cli("evaluate", *options).stdout


def test_listed_features_are_asked_given_relevance_unless_told_otherwise(model, files):
    chosen, told = (model.evaluate(files / "sparse.tsv", given) for given in (None, False))
    assert (chosen.question, told.question, chosen.labels) == (
        "given relevant",
        "open",
        "quantifiers",
    )
    gold = quantmap.read_norms(files / "sparse.tsv").table()
    said = model.predict(gold[["concept", "feature"]].to_numpy(), given_relevant=True)
    exact = (said["quantifier"] == gold["quantifier"]).mean()
    assert chosen.scores["all"]["exact"]["value"] == pytest.approx(exact, abs=1e-4)


def test_the_baseline_sees_other_concepts_but_never_a_pairs_own_label(model, tmp_path):
    judgements(tmp_path / "by-feature.csv", [1, 0, 0, 1, 0] * 7)
    judgements(tmp_path / "by-concept.csv", np.repeat([1, 0, 1, 0, 1, 0, 1], 5))
    rivals = [
        model.evaluate(tmp_path / f"by-{name}.csv").scores["all"]["auc"]["baseline"]
        for name in ("feature", "concept")
    ]
    assert (rivals[0]["name"], rivals[0]["value"]) == ("own_mean", 1) and rivals[1]["value"] <= 0.5


def test_nothing_to_score_is_an_error(model, tmp_path):
    with pytest.raises(QuantmapError, match="nothing to score: 1 of 1 pairs"):
        model.evaluate(world.write_norms(tmp_path / "n", [("wug", "flies", "all")]))


def test_held_out_scoring_trains_on_none_of_the_concepts(files, norms):
    fitted = quantmap.train(norms, files / "vectors.txt", "nearest")._answerer.fitted
    (found,) = evaluate_held_out(fitted, [quantmap.read_norms(files / "dense.tsv")], 3)
    assert "trained_pairs" not in found.scores and found.scores["unseen_concepts"]["pairs"] == 112


@given(st.integers(0, 999))
def test_each_resampling_equals_scoring_the_repeated_concepts(seed):
    random = np.random.default_rng(seed)
    concepts, predicted, gold = np.arange(60) % 6, random.integers(9, size=60), np.arange(60) // 30
    bootstrap = Bootstrap(concepts)
    times = bootstrap._draws[concepts, 1].astype(int)
    repeated = gold.repeat(times), predicted.repeat(times)
    assert bootstrap.auc(predicted, gold)[1] == pytest.approx(metrics.roc_auc_score(*repeated))
    assert bootstrap.spearman(predicted, gold)[1] == pytest.approx(spearmanr(*repeated)[0])
    assert bootstrap.ratio(predicted)[1] == pytest.approx(repeated[1].mean())


def test_each_measure_has_the_baseline_that_is_strongest_on_it(model, tmp_path):
    """Each feature has one label for five concepts of seven, and the far end for the other two."""
    usual, odd = ["all", "no", "all", "no", "all"], ["no", "all", "no", "all", "no"]
    judgements(tmp_path / "n.csv", [*usual * 5, *odd * 1, *["most"] * 5])
    rivals = {k: v["baseline"] for k, v in model.evaluate(tmp_path / "n.csv").scores["all"].items()
              if isinstance(v, dict)}  # fmt: skip
    assert (rivals["exact"]["name"], rivals["exact"]["value"]) == ("own_mode", round(5 / 7, 4))
    assert rivals["mean_error"]["name"] in ("own_mode", "own_median")


def test_the_baseline_for_f1_affirms_rare_features_where_that_pays(model, tmp_path):
    gold = np.zeros((7, 5), int)
    gold[:3, 0] = 1  # no feature holds of most concepts
    judgements(tmp_path / "n.csv", gold.ravel())
    rival = model.evaluate(tmp_path / "n.csv").scores["all"]["f1"]["baseline"]
    assert (rival["name"], rival["value"]) == ("own_threshold", 0.6)


def test_coda_and_forbes_are_read_as_their_authors_mean_them(tmp_path):
    objects = [("Axe", "axe", "axes"), ("Jeans", None, "jeans"), ("Bow (Weapon)", "bow", "bows")]
    about = pd.DataFrame(objects, columns=["display_name", "object_s", "object_pl"])
    about.assign(class_id=list("abc"), ngram="x").to_json(
        tmp_path / "o", orient="records", lines=True
    )
    rated = pd.DataFrame(1, range(3), conversion.COLOURS).assign(
        class_id=list("abc"), included=True
    )
    rated.to_json(tmp_path / "a", orient="records", lines=True)
    rows = conversion.coda(tmp_path / "a", tmp_path / "o").splitlines()[1:]
    assert {row.split("\t")[0] for row in rows} == {"axe", "jeans", "bow (weapon)"}
    (tmp_path / "f").write_text("objectUID,hot,wet,tall\nkettle,1,-2,-1\n")
    (tmp_path / "t").write_text("kettle")
    rows = conversion.forbes(tmp_path / "f", tmp_path / "t", True).splitlines()[1:]
    assert rows == ["kettle\thot\t1", "kettle\twet\t0", "kettle\ttall\t0"]
