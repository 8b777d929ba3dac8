"""A whole report, on norms with awkward names, and its page in a real browser."""

import csv
import re
import shlex
import shutil
from contextlib import chdir

import pandas as pd
import pytest
import world
from scipy.stats import spearmanr
from study import Study, read_workflow, run_in_process

from quantmap.language.inflection import concept_forms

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
        "example_concepts": list(world.CONCEPTS),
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
    assert f"'{FORMULA} (some)" in cells and not any(cell.startswith("=") for cell in cells)
    assert r"has\_wings" in (report / "details/table-5-gold-features.tex").read_text()


def test_committed_files_hold_no_gold_rows(report):
    for path in (report / "README.md", *report.glob("tables/*")):
        assert "has_wings" not in path.read_text().replace("\\_", "_")


def test_example_tables_tell_true_from_labelled(report):
    def table(name):
        return pd.read_csv(report / f"details/{name}.tsv", sep="\t").fillna("")

    labels = {(c, f): q for c, f, q in world.dense_rows() + world.sparse_rows()}
    for concept, cells in table("table-5-gold-features").items():
        assert any("has_wings" in cell for cell in cells) and concept in ("owl", "hawk")
        assert not any("(no)" in cell for cell in cells)
    marked = [(c, cell) for c, cells in table("table-6-top-features").items() for cell in cells]
    denied = [cell for c, cell in marked if labels.get((c, cell.removesuffix(" (wrong)"))) == "no"]
    assert denied and denied == [cell for _, cell in marked if cell.endswith("(wrong)")]


def test_the_worst_error_follows_from_the_predictions(report):
    pairs = pd.read_parquet(report / "details/predictions.parquet").query(
        "experiment == 'ours_dense' and kind == 'split' and space == 'combined' and method == 'gp'"
    )
    means = pairs.groupby(["concept", "feature"])[["predicted", "gold"]].mean()
    worst = pd.read_csv(report / "details/worst-errors.tsv", sep="\t").iloc[0]
    assert worst["error"] == pytest.approx(means.diff(axis=1)["gold"].abs().max(), abs=0.005)


def test_the_learning_curve_ends_at_the_headline(report):
    curve = pd.read_csv(report / "tables/generalisation.tsv", sep="\t")
    last = curve[curve["setting"].str.contains("training concepts")].iloc[-1]["gp, combined"]
    headline = pd.read_json(report / "metrics.json")["ours"]["combined"]["gp"]["spearman"]
    assert float(last.split()[0]) == pytest.approx(headline, abs=1e-3)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


# Cells that reach past the right edge of the window.
CUT_OFF = """[...document.querySelectorAll('td')]
    .filter(cell => cell.getBoundingClientRect().right > innerWidth + 1).length"""


def test_the_page_in_chromium(report, browser):
    """One test, so that one worker builds the report and starts the browser."""
    for width in (1280, 390):
        page, problems = browser.new_page(viewport={"width": width, "height": 800}), []
        page.on("pageerror", problems.append)
        page.on(
            "request", lambda r, p=problems: r.url.startswith(("file:", "data:")) or p.append(r.url)
        )
        page.goto((report / "index.html").as_uri())
        check_the_opening(page, report)
        check_the_explorer(page)
        check_sorting_from_the_keyboard(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert width > 800 or page.evaluate(CUT_OFF) == 0  # on a wide screen, a table may scroll
        assert page.evaluate("scrollY") > 800 and page.locator("nav").bounding_box()["y"] == 0
        assert page.title() == "quantmap: the tiny study" and not problems

    page.emulate_media(color_scheme="dark")
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 50
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 800})  # upright A4, within its margins
    assert page.evaluate(CUT_OFF) == 0


def check_the_opening(page, report):
    assert re.search(r"best baseline \(95% interval .* noise", page.inner_text("#findings li"))
    terms = page.locator("dt").all_inner_texts()
    assert {"gp", "PLSR", "cooc", "P", "share"} <= set(terms) and len(set(terms)) == len(terms)
    assert "Herbelot" in page.inner_text("header")
    assert not re.search("QMR|Leuven", page.inner_text("body"))
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    links = [link.get_attribute("href") for link in page.locator(".files a").all()]
    assert len(links) == 2 * page.locator("section, figure").count()
    assert all((report / link).is_file() for link in links)


def check_the_explorer(page):
    def look_up(text):
        page.fill("#concept", text)
        return page.inner_text("#statements"), page.inner_text("#status")

    shown = [option.get_attribute("value") for option in page.locator("#concepts option").all()]
    concept = max(shown, key=len)
    statements, _ = look_up(f" {concept.upper()}")
    assert concept in statements and SCRIPT in statements and FORMULA in statements
    assert look_up(concept_forms(concept).plural)[0] == statements
    assert look_up("have wings")[0] == look_up("has_wings")[0] != ""
    look_up(concept[0] + concept[2] + concept[1] + concept[3:])
    page.locator("#status button").first.press("Enter")
    assert page.inner_text("#statements") == statements
    assert "every split trained on it" in look_up(min(set(world.CONCEPTS) - set(shown)))[1]
    assert "quantmap describe constructor --model english" in look_up("constructor")[1]
    assert shlex.split(look_up("it's $(x)")[1].rpartition(": ")[2])[2] == "it's $(x)"


def check_sorting_from_the_keyboard(page):
    section = page.locator("#by-feature")
    for descending in (False, True):
        section.get_by_role("button", name="gain").press("Enter")
        gains = [float(text) for text in section.locator("[data-label=gain]").all_text_contents()]
        assert gains == sorted(gains, reverse=descending) and len(set(gains)) > 2
    section.locator("input").fill("has wings")
    assert section.locator("tbody tr:visible").count() == 1
