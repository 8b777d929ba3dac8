"""Training, storing and asking, through the public API and the command line."""

import io
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import world
from gensim.models import KeyedVectors

import quantmap
from quantmap import QuantmapError
from quantmap.core.memo import Memo
from quantmap.evaluation.runs import LLM_METHODS
from quantmap.mapping.method import method_names
from quantmap.quantifiers.scale import PROBABILITIES

ENCODER = "hf:Xenova/all-MiniLM-L6-v2"


def quantifiers(model, *pairs, **options):
    return list(model.predict([pair.split() for pair in pairs], **options)["quantifier"])


def test_keeps_the_two_questions_apart(model):
    assert quantifiers(model, "yak has_wheels", "cat has_wheels", "tram has_eyes") == ["no"] * 3
    assert set(quantifiers(model, "tram has_wheels", "yak has_eyes", "raven a_bird")) <= {
        "most",
        "all",
    }
    assert quantifiers(model, "yak has_wheels", given_relevant=True) == ["all"]


def test_the_order_of_files_matters_only_where_they_conflict(tmp_path, files):
    rows = [(c, f, "some" if (c, f) == ("owl", "flies") else q) for c, f, q in world.dense_rows()]
    paths = files / "sparse.tsv", world.write_norms(tmp_path / "conflicting.tsv", rows)
    first, second = (quantmap.read_norms(*order).pairs for order in (paths, paths[::-1]))
    assert first[(first != second).any(axis=1)][["concept", "feature"]].values.tolist() == [
        ["owl", "flies"]
    ]

    paths = files / "sparse.tsv", files / "dense.tsv"
    pairs = [
        (word, feature) for word in ("owl", "raven", "tram") for feature in world.DENSE_FEATURES
    ]
    models = (
        quantmap.train(quantmap.read_norms(*o), files / "vectors.txt") for o in (paths, paths[::-1])
    )
    pd.testing.assert_frame_equal(*(model.predict(pairs) for model in models))


def test_training_labels_come_back_on_the_right_side(model, norms):
    gold = norms.table().query("quantifier in ('no', 'all')")
    shares = model.predict(gold[["concept", "feature"]].to_numpy())["share"].to_numpy()
    assert ((shares > 0.5) == (gold["quantifier"] == "all")).all()


def test_with_weak_vectors_what_holds_of_all_animals_does_not_spread_to_tools(tmp_path, norms):
    vectors = world.write_vectors(tmp_path / "v", world.vectors(seed=2, noise=1.7))
    table = quantmap.train(norms, vectors).predict([(c, "has_eyes") for c in world.CONCEPTS])
    have_eyes = table["quantifier"].isin(["most", "all"])
    assert have_eyes[:16].mean() > 0.5 and have_eyes[16:].mean() < 0.25  # the animals come first


@pytest.mark.parametrize("method", [name for name in method_names() if name not in LLM_METHODS])
def test_a_moved_model_answers_the_same(tmp_path, files, norms, method):
    trained = quantmap.train(norms, files / "vectors.txt", method)
    trained.save(tmp_path / "a")
    moved = (tmp_path / "a").rename(tmp_path / "b")
    pairs = [(word, feature) for word in ("yak", "cat") for feature in trained.features]
    table = quantmap.load(moved).predict(pairs)
    pd.testing.assert_frame_equal(table, trained.predict(pairs))
    assert np.allclose(table[PROBABILITIES].sum(axis=1), 1) and table["share"].between(0, 1).all()
    assert {path.suffix for path in moved.rglob("*.*")} <= {".json", ".npy", ".npz", ".parquet"}


def test_an_answer_does_not_depend_on_what_else_is_asked(model):
    pairs = [("cat", "has_wheels"), ("yak", "has_horns"), ("bus", "flies"), ("raven", "bites")]
    alone = [model.predict([pair])["share"][0] for pair in pairs]
    np.testing.assert_allclose(model.predict(pairs)["share"], alone, atol=1e-4)


def test_predict_keeps_every_row_and_says_what_it_did(cli, tmp_path, model_folder):
    (tmp_path / "p.csv").write_text(
        "Pilot\nFeature;Concept\nHas Wings;Raven\nflies;ravem\n=1+1;owl\nflies;owl\n"
    )
    result = cli("predict", tmp_path / "p.csv", "--model", model_folder)
    table = pd.read_csv(io.StringIO(result.stdout), sep="\t").fillna({"note": ""})
    assert list(table.columns[:4]) == ["concept", "feature", "share", "quantifier"]
    assert list(table["feature"]) == ["Has Wings", "flies", "'=1+1", "flies"]
    assert list(table["share"].isna()) == [False, True, False, False]
    assert "near spellings: raven" in table["note"][1] and "from its wording" in table["note"][2]
    assert table["annotated"][3] == "most" and "1 of 4 pairs" in result.stderr


def test_plsr_says_when_it_stops_at_the_rank_and_what_it_cannot_answer(cli, tmp_path, files):
    inputs = "--norms", files / "sparse.tsv", "--vectors", files / "vectors.txt"
    result = cli("train", *inputs, "--method", "plsr", "--components", 50, "--out", tmp_path / "m")
    assert result.stderr.count("stopped at 12 of 50") == 1
    table = quantmap.load(tmp_path / "m").predict([("yak", "has_horns"), ("yak", "has_fur")])
    assert "cannot answer" in table["note"][0] and list(table["share"].isna()) == [True, False]


def test_a_word_missing_from_one_space_is_answered_from_the_other(files, norms):
    other = KeyedVectors(8)
    table = {w: v for w, v in world.vectors(1, 8).items() if w not in ("raven", "cat")}
    other.add_vectors(list(table), list(table.values()))
    row = (
        quantmap.train(norms, [files / "vectors.txt", other])
        .predict([("raven", "has_wings")])
        .iloc[0]
    )
    assert (
        row["share"] > 0.9 and "not in vectors, so it is answered from vectors.txt" in row["note"]
    )


def test_further_vectors_extend_a_capped_vocabulary(tmp_path, files, norms):
    quantmap.train(norms, files / "vectors.txt", "plsr", vocabulary=0).save(tmp_path / "m")
    with pytest.raises(QuantmapError, match="raven has no vector"):
        quantmap.load(tmp_path / "m").describe("raven")
    assert quantmap.load(tmp_path / "m", vectors=[files / "vectors.txt"]).describe("raven")
    alien = world.write_vectors(tmp_path / "alien.txt", world.vectors(seed=5))
    with pytest.raises(QuantmapError, match="does not extend"):
        quantmap.load(tmp_path / "m", vectors=[alien]).describe("raven")


def test_a_model_keeps_its_own_copy_of_gensims_vectors(norms):
    table, theirs = world.vectors(), KeyedVectors(12)
    theirs.add_vectors(list(table), list(table.values()))
    trained = quantmap.train(norms, theirs, "plsr")
    before = trained.predict([("raven", "has_wings")])
    theirs.vectors *= -1
    pd.testing.assert_frame_equal(trained.predict([("raven", "has_wings")]), before)


def test_describe(model):
    statements = model.describe("Ravens")
    assert "ravens are birds" in " ".join(found.text for found in statements[:5])
    assert {found.source for found in statements} == {"predicted"} and not statements[0].notes
    assert model.describe("cat")[0].source == "annotated"
    assert "far from every training concept" in model.describe("justice")[0].notes[0]


def test_quantify(cli, model_folder):
    found = json.loads(cli("quantify", "Yaks bite", "--json", "--model", model_folder).stdout)
    assert (found["concept"], found["feature"], found["quantifier"]) == ("yak", "bites", "some")
    assert sum(found["probabilities"].values()) == pytest.approx(1) and 0.05 < found["share"] < 0.95
    lines = "Yaks do not fly\n\nwhat?\nOwls fly\n"
    result = cli("quantify", "--json", "--model", model_folder, input=lines, code=1)
    assert [json.loads(line).get("quantifier") for line in result.stdout.splitlines()] == [
        "no",
        None,
        "most",
    ]
    assert "line 3: cannot read" in result.stderr


@pytest.mark.parametrize(
    ("sentence", "probability"),
    [
        ("Most owls fly", 1),
        ("Some owls fly", 1),
        ("All owls fly", 0),
        ("No owl flies", 0),
        ("Not all owls fly", 1),
        ("Few owls do not fly", 1),
        ("All cats do not fly", 1),
        ("Some cats fly", 0),
        ("Few owls are birds", 0),
        ("Some owls are blind", 1),
        ("This owl flies", 0.95),
        ("This owl does not fly", 0.05),
    ],
)
def test_check_follows_the_entailments(model, sentence, probability):
    assert model.check(sentence).probability == pytest.approx(probability)


def test_which_and_neighbours(model):
    birds = set(world.KINDS["bird"].split())
    assert {found.concept for found in model.which("have wings")} == birds
    for space in ("features", "vectors"):
        nearest = model.neighbours("raven", space, top=32)
        assert {other.concept for other in nearest[:8]} == birds
        assert "has_wings" in nearest[0].shared and "has_wings" in nearest[-1].only_word


def test_complete_keeps_and_marks_the_gold(cli, tmp_path, model_folder, norms):
    cli("complete", "--model", model_folder, "--out", tmp_path / "all.parquet")
    table = pd.read_parquet(tmp_path / "all.parquet")
    assert len(table) == len(norms.concepts) * len(norms.features) and table["share"].notna().all()
    kept = table[table["source"] == "annotated"][norms.table().columns].reset_index(drop=True)
    pd.testing.assert_frame_equal(kept, norms.table())


def test_a_suggested_sheet_goes_back_in(cli, tmp_path, files, model_folder, norms):
    sheet = tmp_path / "sheet.xlsx"
    cli("suggest", "-n", 10, "--model", model_folder, "--out", sheet)
    table = pd.read_excel(sheet)
    assert len(table) == 10 and table.merge(norms.pairs, on=["concept", "feature"]).empty
    assert table["question"].str.startswith("How many").all()
    table.assign(quantifier=["no", "few", "Some"] + [None] * 7).to_excel(sheet, index=False)
    assert (
        "may hold your own work"
        in cli("suggest", "--model", model_folder, "--out", sheet, code=1).stderr
    )
    more = quantmap.read_norms(files / "sparse.tsv", files / "dense.tsv", sheet)
    assert len(more) == len(norms) + 3
    assert quantifiers(quantmap.train(more, files / "vectors.txt"), "tram has_eyes") == ["no"]


def test_recovers_known_shares_from_individuals(tmp_path):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(90, 4))
    truth = 1 / (1 + np.exp(-1.5 * vectors @ random.normal(size=(4, 10))))
    features = [f"p{n}" for n in range(10)]
    table = pd.DataFrame(
        (random.random((70, 200, 10)) < truth[:70, None]).reshape(-1, 10), columns=features
    )
    table.assign(individual=range(len(table)), kind=[f"k{n // 200}" for n in table.index]).to_csv(
        tmp_path / "i.csv", index=False
    )
    space = world.write_vectors(
        tmp_path / "v", {f"k{n}": vector for n, vector in enumerate(vectors)}
    )
    pairs = [(f"k{n}", feature) for n in range(70, 90) for feature in features]

    def error(method):
        predicted = quantmap.train(tmp_path / "i.csv", space, method).predict(pairs)["share"]
        return np.abs(predicted - truth[70:].ravel()).mean()

    assert error("gp") < error("feature_mean") / 2


def test_a_set_past_the_limit_is_refused_before_vectors_are_read(tmp_path):
    path = world.write_norms(tmp_path / "n", [(f"c{n}", "f", "all") for n in range(3001)])
    with pytest.raises(QuantmapError, match="3,001 concepts are over the gp method's limit"):
        quantmap.train(path, "no such file")


def test_a_damaged_or_newer_model_is_refused_by_name(tmp_path, model_folder):
    folder = Path(shutil.copytree(model_folder, tmp_path / "m"))
    for path in (path for path in sorted(folder.rglob("*")) if path.is_file()):
        original = path.read_bytes()
        path.write_bytes(original[:-2] + b"\x01\x02")
        with pytest.raises(QuantmapError, match=f"m is damaged: .*{re.escape(path.name)}"):
            quantmap.load(folder)
        path.write_bytes(original)
    manifest = folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format": 3', '"format": 4'))
    with pytest.raises(QuantmapError, match="m has format 4, from a newer quantmap"):
        quantmap.load(folder)


def test_the_documented_method_works_from_its_own_file(tmp_path, files, norms):
    page = (Path(__file__).parents[1] / "docs" / "own-method.md").read_text()
    (source := tmp_path / "ridge.py").write_text(re.findall(r"```python\n(.*?)```", page, re.S)[0])
    quantmap.train(norms, files / "vectors.txt", str(source)).save(tmp_path / "m")
    with pytest.raises(QuantmapError, match=r"give ridge\.py as --method-file"):
        quantmap.load(tmp_path / "m")
    model = quantmap.load(tmp_path / "m", method_file=source)
    shares = model.predict([("raven", "a_bird"), ("yak", "a_bird")])["share"]
    assert shares[0] > 0.7 > 0.3 > shares[1]


def test_the_documented_embedder_works_from_its_own_file(cli, tmp_path, files):
    page = (Path(__file__).parents[1] / "docs" / "own-method.md").read_text()
    (source := tmp_path / "letters.py").write_text(
        re.findall(r"```python\n(.*?)```", page, re.S)[1]
    )
    out = tmp_path / "m"
    cli("train", "--norms", files / "dense.tsv", "--vectors", source, "--out", out)
    assert quantmap.load(out).quantify("Owls fly").quantifier == "most"
    assert "own embedder, Letters" in cli("describe", "owlet", "--model", out, code=1).stderr
    pairs = [("owlet", "a_bird"), ("wolfhound", "a_bird")]
    fresh = quantmap.train(files / "dense.tsv", source).predict(pairs)
    assert fresh["share"].nunique() == 2
    pd.testing.assert_frame_equal(quantmap.load(out, vectors=[source]).predict(pairs), fresh)


@pytest.mark.slow
def test_an_encoder_gives_any_phrase_a_vector(tmp_path, norms):
    from quantmap.vectors.encoder import Encoder

    try:
        tokenizer, network = Encoder(ENCODER).files
    except QuantmapError:
        pytest.skip(f"needs {ENCODER}, from Hugging Face or its cache")
    (local := tmp_path / "encoder").mkdir()
    for file in (tokenizer, network):
        shutil.copyfile(file, local / file.name)
    quantmap.train(norms, local).save(tmp_path / "m")
    shutil.rmtree(local)
    pairs = [("barn owl", "has_wings"), ("pickup truck", "has_wings")]
    table = quantmap.load(tmp_path / "m").predict(pairs)
    assert table["share"][0] > 0.8 > 0.2 > table["share"][1]
    np.testing.assert_allclose(
        quantmap.train(norms, ENCODER).predict(pairs)["share"], table["share"]
    )


def test_model_labels_are_marked_wherever_they_show(tmp_path, files):
    (tmp_path / "n").write_text("# Model-labelled\n" + (files / "dense.tsv").read_text())
    model = quantmap.train(tmp_path / "n", files / "vectors.txt", "plsr")
    assert model.predict([("owl", "flies")])["annotated"][0] == "most (model-labelled)"
    assert model.quantify("Owls fly").source == "annotated (model-labelled)"
    assert set(model.complete()["source"]) == {"annotated (model-labelled)"}


def test_a_memo_works_out_each_key_once_and_stays_small(monkeypatch):
    monkeypatch.setattr("quantmap.core.memo.MOST_KEYS", 3)
    memo, asked = Memo(), []

    def upper(keys):
        asked.append("".join(keys))
        return map(str.upper, keys)

    assert [
        "".join(memo.of(keys, upper)) for keys in ("aba", "b", "dbc", "a")
    ] == "ABA B DBC A".split()
    assert asked == ["ab", "dc", "a"]
