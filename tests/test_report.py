"""A whole report, on norms with awkward names, and its page in a real browser."""

import csv
import shutil
from contextlib import chdir

import pandas as pd
import pytest
import world
from scipy.stats import spearmanr
from study import Study, read_workflow, run_in_process

pytestmark = pytest.mark.slow

SCRIPT, FORMULA = "</script><script>document.title='owned'</script>", "=1+1"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    study = Study.create(tmp_path_factory.mktemp("report") / "study")
    rows = world.sparse_rows() + [(c, f, "some") for c in world.CONCEPTS for f in (SCRIPT, FORMULA)]
    world.write_norms(study.folder / "data/raw/my norms.tsv", rows)
    world.write_norms(study.folder / "dense.tsv", world.dense_rows())
    settings = {
        "norm_sets.dense": {"file": "dense.tsv"},
        "external_norms": {"again": {"file": "dense.tsv"}},
        "vectors": {"mine": "vectors.txt"},
        "ablation_splits": 1,
        "animal_features": ["a_bird", "a_mammal"],
        "example_pairs": [["owl", "hawk"]],
    }
    for key, value in settings.items():
        study.set(f"studies.tiny.{key}", value)
    study.set("mapping.methods", ["gp"])
    with chdir(study.folder):
        return run_in_process(read_workflow())


def test_every_table_of_the_paper_is_there(report):
    numbers = {path.name.split("-")[1] for path in report.rglob("table-*.tsv")}
    assert numbers == set("23456789")
    table = pd.read_csv(report / "tables/table-3-correlations.tsv", sep="\t")
    assert len(table) == 7 * 2 and table["PLSR"].str.contains("±").all()


def test_headline_figures_follow_from_the_predictions(report):
    pairs = pd.read_parquet(report / "details/predictions.parquet")
    metrics = pd.read_json(report / "metrics.json")
    for space, method in (("cooc", "plsr"), ("combined", "gp"), ("none", "feature_mean")):
        run = pairs.query(
            "experiment == 'ours' and kind == 'split' and space == @space and method == @method"
        )
        scores = [
            spearmanr(split["predicted"], split["gold"])[0] for _, split in run.groupby("number")
        ]
        assert metrics["ours"][space][method]["spearman"] == pytest.approx(
            sum(scores) / 2, abs=1e-4
        )


def test_every_run_is_tested_on_the_same_concepts(report):
    pairs = pd.read_parquet(report / "details/predictions.parquet").query("kind == 'split'")
    held_out = pairs.groupby(["experiment", "number", "space", "method"])["concept"].agg(frozenset)
    assert (held_out.groupby(["experiment", "number"]).nunique() == 1).all()


def test_names_stay_text_in_sheets_and_latex(report):
    with (report / "details/table-5-gold-features.tsv").open() as file:
        cells = [cell for row in csv.reader(file, delimiter="\t") for cell in row]
    assert f"'{FORMULA}" in cells and FORMULA not in cells
    assert r"has\_wings" in (report / "details/table-5-gold-features.tex").read_text()


def test_committed_files_hold_no_gold_rows(report):
    for path in (report / "README.md", *report.glob("tables/*")):
        assert "has_wings" not in path.read_text().replace("\\_", "_")


@pytest.mark.parametrize("width", [1280, 390])
def test_the_page_in_chromium(report, width):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": width, "height": 800}
        )
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))
        page.goto((report / "index.html").as_uri())
        assert "Spearman" in page.inner_text("#findings")
        concept = page.locator("#concepts option").last.get_attribute("value")
        page.fill("#concept", f" {concept.upper()}")
        statements = page.inner_text("#statements")
        assert concept in statements and SCRIPT in statements and FORMULA in statements
        page.fill("#concept", "constructor")
        assert "No such concept" in page.inner_text("#status")
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.title() == "quantmap: the tiny study" and not problems
