"""The README's examples, run as a newcomer would run them, and the manual's links and settings."""

import json
import re
import shlex
from pathlib import Path

import pytest
from ruamel.yaml import YAML
from study import Study

from quantmap.cli.main import main
from quantmap.study.params import Corpus, Groups, NormSet, Params, read_params
from quantmap.study.params import Study as StudySettings
from quantmap.study.scaffold import make_study_folder

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ANSWER = re.compile(r"(\w+) (.+?) +share ([\d.]+), \d+% sure, (\w+)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(program):
    lines = "".join(blocks(PAGES[0], "sh")).splitlines()
    return [shlex.split(line, comments=True) for line in lines if line.startswith(program)]


@pytest.fixture
def folder(tmp_path):
    make_study_folder(tmp_path / "study")
    return Study(tmp_path / "study")


@pytest.mark.slow
def test_the_readme_from_make_run_to_its_answer(folder):
    assert commands("make") == [["make", "run"], ["make", "test"]]
    recipe = Study(ROOT).run("make", "--dry-run", "--no-print-directory", "run").splitlines()[-1]
    folder.run(*shlex.split(recipe.removeprefix(".venv/bin/")))
    assert (folder.folder / "reports/starter/index.html").stat().st_size

    # Loosely, since word2vec's rounding differs between processors.
    committed = json.loads((ROOT / "tests/stored/starter-metrics.json").read_text())
    for space, methods in committed["general"].items():
        for method, scores in methods.items():
            found = folder.metrics("starter")["general"][space][method]
            assert found["spearman"] == pytest.approx(scores["spearman"], abs=0.05)

    (example,) = blocks(ROOT / "docs" / "commands.md", "python")
    assert "trucks have an engine" in folder.run("python", "-c", example)

    (session,) = blocks(PAGES[0], "console")
    command, *shown = session.splitlines()
    arguments = shlex.split(command.removeprefix("$ "))
    assert len(ANSWER.findall(folder.run(*arguments))) == len(shown)
    more = {text: rest for _, text, *rest in ANSWER.findall(folder.run(*arguments, "--top", 8))}
    for line in shown:
        _, text, share, source = ANSWER.fullmatch(line).groups()
        assert (float(more[text][0]), more[text][1]) == (
            pytest.approx(float(share), abs=0.1),
            source,
        )


@pytest.mark.slow
def test_the_readmes_command_for_the_papers_data_plans_a_run(folder, mirror):
    (command,) = commands("snakemake")
    folder.set("studies.paper.encoder", None)  # a download, which has its own test
    assert re.search(
        r"^evaluate +\d+$", folder.run(*command, "--dry-run", "--quiet", "rules"), re.M
    )


def test_the_readmes_results_are_the_reports():
    report = (ROOT / "reports/paper/README.md").read_text()
    figures = re.findall(r"\d\.\d{3}(?: ± \d\.\d{3})?", PAGES[0].read_text())
    assert len(figures) > 12 and [figure for figure in figures if figure not in report] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", ["your-data", "settings", "own-method"])
def test_example_settings_are_valid(name):
    (example,) = blocks(ROOT / "docs" / f"{name}.md", "yaml")
    changes = YAML(typ="safe").load(example)
    study = next(iter(changes.get("studies", ["starter"])))
    params, _ = read_params(ROOT / "params.yaml", changes | {"study": study})
    assert params != read_params(ROOT / "params.yaml", {})[0]


def test_every_setting_and_command_is_documented():
    settings, manual = ((ROOT / "docs" / f"{n}.md").read_text() for n in ("settings", "commands"))
    groups = [field.annotation for field in Groups.model_fields.values()]
    for group in (Params, StudySettings, Corpus, NormSet, *groups):
        assert [key for key in group.model_fields if not re.search(rf"[`.]{key}`", settings)] == []
    assert [name for name in main.commands if f"| `{name} " not in manual] == []
