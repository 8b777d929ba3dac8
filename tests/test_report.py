"""A whole report, on norms with awkward names, and its page in a real browser."""

import csv
import re
import shlex
import shutil
import subprocess
from contextlib import chdir
from dataclasses import replace
from unittest import mock

import pandas as pd
import pytest
import world
from scipy.stats import spearmanr
from study import Study, read_workflow, run_in_process

from quantmap.evaluation.baselines import BASELINES
from quantmap.language.inflection import concept_forms
from quantmap.quantifiers.scale import QUANTIFIERS
from quantmap.report import writing
from quantmap.report.context import Table
from quantmap.report.glossary import Glossary
from quantmap.report.latex import as_latex

pytestmark = pytest.mark.slow

SCRIPT, FORMULA = "</script><script>document.title='owned'</script>", "=1+1"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The report's folder, and the `Report` that it was written from."""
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
    watched = mock.patch.object(writing, "write_report", wraps=writing.write_report)
    with chdir(study.folder), watched as write:
        return run_in_process(read_workflow()), write.call_args.args[0]


@pytest.fixture(scope="module")
def report(made):
    return made[0]


@pytest.fixture(scope="module")
def widest(made):
    """Each table and its definitions, with all the columns that a study's settings can add."""
    flags = dict.fromkeys(["compare_with_paper", "also_seen_features_only", "lacks_corpus"], True)
    men = {"pairs": 9, "covered": 8, "spearman": 0.5, "interval": (0.4, 0.6), "shuffled": 0.0}
    report = replace(
        made[1],
        about=made[1].about.model_copy(update=flags),
        men={"mine": men},
        types={"has_wings": "part", "has_fur": "part", "has_wheels": "part", "is_red": "colour"},
    )
    report.worked_out.update(
        (k, v) for k, v in made[1].worked_out.items() if len(k) > 2
    )  # the gains
    glossary, sections = Glossary(report), writing.tables_by_section(report)
    return [(table, glossary.of_table(table)) for part in sections.values() for table in part]


def read(report, name):
    return pd.read_csv(next(report.glob(f"*/{name}.tsv")), sep="\t", keep_default_na=False)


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
        assert "has_wings" not in re.sub(r"\\(allowbreak{})?", "", path.read_text())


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


def test_the_opening_says_what_is_predicted_and_from_what(report):
    opening = (report / "README.md").read_text().partition("## Findings")[0]
    assert "predicts how many" in opening and "“some” is 0.35" in opening
    assert (
        "*dense*: The norms in the file dense.tsv. There are 112 pairs, over 16 concepts" in opening
    )
    assert re.search(r"\*ours\*: .*my norms.tsv.* only on the features that were listed", opening)
    assert "*ours+dense*: The merged set" in opening
    assert re.search(r"\*again\*: .*never trains on these 112 pairs", opening)


# Columns whose cells are the report's own terms.
NAMING = {
    "norms",
    "train",
    "test",
    "space",
    "measure",
    "question",
    "group",
    "which baseline",
    "how",
}


def test_every_heading_and_every_term_in_a_cell_is_defined(widest):
    assert {"men", "feature-types", "active-learning"} <= {table.name for table, _ in widest}
    for table, definitions in widest:
        defined = {term for terms, _ in definitions for term in terms}
        cells = table.cells.astype(str)
        wanted = {*cells, *{"–", "not run"}.intersection(cells.to_numpy().ravel())}
        wanted |= {"±" for cell in cells.to_numpy().ravel() if "±" in cell}
        for cell in cells[list(NAMING.intersection(cells))].to_numpy().ravel():
            if not (cell.isdigit() or table.has_gold_rows):  # where a concept may be “train”
                wanted |= {cell} if cell in defined else set(cell.split(", "))
        for column in {"best baseline", "best with no vectors"}.intersection(cells):
            for name in cells[column].str.extract(r"\((.*)\)")[0].dropna():
                wanted |= set(name.split(", "))
        assert wanted - defined == set(), table.name


def test_the_readme_and_latex_define_headings_beside_each_table(report):
    parts = [part for part in (report / "README.md").read_text().split("\n### ") if "\n|" in part]
    assert len(parts) == len(list(report.glob("tables/*.tex")))
    for part in parts:
        headings = re.search(r"^\|(.*)\|$", part, re.M)[1].split("|")
        assert all(f"*{heading.strip()}*" in part for heading in headings)
    latex = (report / "tables/table-3-correlations.tex").read_text()
    assert "Each figure is Spearman" in latex and r"\textit{shuffled PLSR}: A baseline" in latex


def test_each_measure_stands_beside_its_strongest_baseline(report):
    scores = read(report, "scores").query("kind == 'split' and (method != 'gp' or space == 'none')")
    means = scores.groupby(["experiment", "measure"])["mean"]
    table = read(report, "model").set_index(["norms", "measure"])["best baseline"]
    for norms, label, measure, best in (
        ("ours+dense", "Spearman", "spearman", means.max()),
        ("ours", "a concept's K features in its top K", "top_k", means.max()),
        ("dense", "mean Spearman within a feature", "spearman_within_feature", means.max()),
        ("dense", "quantifiers: exact agreement", "exact", means.max()),
        ("dense", "most probable quantifier: calibration error", "calibration_error", means.min()),
    ):
        expected = best[norms.replace("+", "_"), measure]
        assert float(table[norms, label].split()[0]) == pytest.approx(expected, abs=6e-4)
    said = re.search(r"of pairs, against (\d+)%", (report / "README.md").read_text())
    assert int(said[1]) == pytest.approx(100 * means.max()["dense", "exact"], abs=0.51)


def test_errors_stand_beside_the_baseline_that_errs_least(report):
    pairs = pd.read_parquet(report / "details/predictions.parquet").query(
        "experiment == 'ours_dense' and kind == 'split' and (method != 'gp' or space == 'none')"
    )
    means = pairs.groupby(["space", "method", "concept", "feature"])[["predicted", "gold"]].mean()
    least = means.diff(axis=1)["gold"].abs().groupby(["space", "method"]).mean().min()
    table = read(report, "by-concept")
    shown = (table["baseline's error"] * table["pairs"]).sum() / table["pairs"].sum()
    assert shown == pytest.approx(least, abs=0.005)


def test_the_saved_models_baselines_are_named_and_defined(made):
    report, table = (
        made[0],
        read(made[0], "saved-model").query("norms == 'again' and group == 'all'"),
    )
    rival = made[1].saved_model["again"]["scores"]["all"]["exact"]["baseline"]
    row = table.set_index("measure").loc["exact"]
    assert row["which baseline"] == rival["name"]
    assert row["baseline [95% interval]"].startswith(f"{rival['value']:.3f} [")
    assert BASELINES[rival["name"]] in (report / "README.md").read_text()


def test_the_merged_set_has_its_own_gain(report):
    row = read(report, "gains").set_index("norms").loc["ours+dense"]
    gain, low, high = map(float, re.findall(r"[-+][\d.]+", row["gain [95% interval]"]))
    metrics = pd.read_json(report / "metrics.json")["ours_dense"]
    ours, theirs = metrics["combined"]["gp"], metrics["any"]["best_baseline"]
    assert gain == pytest.approx(ours["spearman"] - theirs["spearman"], abs=1e-3) and low < high
    readme = (report / "README.md").read_text()
    assert re.search(rf"the merged set, ours\+dense, gp \w+ {abs(gain):.3f} .*95% interval", readme)


def test_latex_tables_fit_an_a4_page(widest, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex on PATH, as from Debian's texlive-latex-recommended")
    awkward = [r"\input{none} 50% & $x^2$ #1 ~ [a] --b", "W" * 90, "is_a_word, " * 400, "é\n\nü"]
    long = Table("long", "%}", "", pd.DataFrame({"a": awkward * 2, "_}": awkward[::-1] * 2}), {})
    body = "".join(as_latex(*table) for table in [*widest, (long, [(["%"], "}")])])
    opening = r"\documentclass[a4paper]{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{opening}\n{body}\\end{{document}}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert re.findall("Overfull.*", done.stdout) == []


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


# Headings that the list beside their table does not define.
UNDEFINED = """[...document.querySelectorAll('th')].filter(heading =>
    ![...heading.closest('.beside').querySelectorAll('dt')]
        .some(term => term.textContent === heading.firstChild.textContent)
    ).map(heading => heading.textContent)"""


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

    check_filters(page, report)
    page.emulate_media(color_scheme="dark")
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 50
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 800})  # upright A4, within its margins
    assert page.evaluate(CUT_OFF) == 0
    check_print(page.locator("#worst-errors"))


def check_the_opening(page, report):
    assert re.search(r"best baseline \(95% interval .* noise", page.inner_text("#findings li"))
    assert page.evaluate(UNDEFINED) == []
    assert {"gp", "PLSR", "best baseline", "±"} <= set(page.locator("header dt").all_inner_texts())
    assert "Herbelot" in page.inner_text("header")
    assert not re.search("QMR|Leuven", page.inner_text("body"))
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    links = page.locator(".files a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert len(links) == 2 * page.locator("section, figure").count()
    assert all((report / link).is_file() for link in links)


def check_the_explorer(page):
    def look_up(text):
        page.fill("#concept", text)
        return page.inner_text("#statements"), page.inner_text("#status")

    shown = page.locator("#concepts option").evaluate_all("all => all.map(option => option.value)")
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


def check_filters(page, report):
    section = page.locator("#worst-errors")

    def column(name):
        return section.locator(f"tbody tr:not([hidden]) [data-label={name}]").all_text_contents()

    box = section.locator(".scroll")
    assert box.evaluate("box => (box.scrollTop = 300, box.scrollTop)") > 0
    section.get_by_role("button", name=re.compile(r"^gold\W*$")).press("Enter")
    assert box.evaluate("box => box.scrollTop") == 0
    assert column("gold") == sorted(column("gold"), key=QUANTIFIERS.index)
    assert column("gold") != sorted(column("gold"))
    concept = column("concept")[0]
    section.locator("input").fill(concept_forms(concept).plural.upper())
    assert concept in column("concept")
    section.locator("input").fill("hsa wings")
    section.locator(".filter button").first.press("Enter")
    assert set(column("feature")) == {"has_wings"}
    section.locator("input").fill("have wings")
    page.fill("#concept", "owls")
    before = column("concept")
    page.goto((report / "figures/calibration.svg").as_uri())
    page.go_back()
    assert column("concept") == before and set(column("feature")) == {"has_wings"}
    assert section.locator("input").input_value() == "have wings"
    assert page.input_value("#concept") == "owls"


def check_print(section):
    """Chromium repeats a table's head and foot on each page, but not a button in them."""
    assert section.locator("th").first.inner_text() == "concept"
    assert section.locator("button:visible").count() == 0
    said = section.locator("tfoot:visible").inner_text()
    assert re.match(r"Filtered by “have wings”: \d+ of \d+ rows", said)
