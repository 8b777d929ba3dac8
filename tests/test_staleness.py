"""A change to anything that a result depends on changes its key, and the cache mends itself."""

import os
import time
from pathlib import Path

import pytest
from study import Study, read_workflow, run_script

from quantmap.files import building, storage
from quantmap.study.own_code import dependencies

METHOD = """
from dataclasses import dataclass
from quantmap.mapping.methods.feature_mean import FeatureMean
{}

@dataclass(frozen=True)
class Mine(FeatureMean):
    pass
"""
EMBEDDER = """
import numpy as np
from quantmap import Embedder

class Mine(Embedder):
    def embed(self, texts):
        from tools.sizes import WIDTH
        return np.ones((len(texts), WIDTH))
"""
RULES = """
rule by_shell:
    output: keyed("by_shell", "out.txt")
    shell: "python scripts/tally.py > {output}"

rule unnamed:
    input: raw("first.txt"), named=raw("second.txt", "third.txt")
    output: keyed("unnamed", "out.txt")
    params: "scripts/plot.R", size=[1, 2]
    script: "../scripts/tally.py"
"""


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pytest.fixture
def study(tmp_path, monkeypatch):
    study = Study.create(tmp_path / "study")
    monkeypatch.chdir(study.folder)
    return study


def test_editing_what_own_code_uses_changes_the_keys_of_just_its_jobs(study):
    write({"methods/mine.py": METHOD.format("import scaling"), "methods/scaling.py": "A = 1"})
    write({"letters.py": EMBEDDER, "tools/sizes.py": "WIDTH = 3", "rules/mine.smk": RULES})
    write({"scripts/tally.py": "import shared", "scripts/shared.py": "B = 1", "first.txt": "1"})
    write({"scripts/plot.R": 'source("scripts/theme.R")', "scripts/theme.R": "x <- 1"})
    write({"second.txt": "2", "third.txt": "3"})
    study.set("mapping.methods", ["plsr", "methods/mine.py"])
    study.set("studies.tiny.vectors", {"letters": "letters.py"})
    before = read_workflow().KEYS.jobs
    for name, reruns, spared in [
        ("methods/scaling.py", {"evaluate", "report"}, {"embed", "model", "by_shell"}),
        ("tools/sizes.py", {"embed", "model"}, {"count", "by_shell"}),
        ("scripts/shared.py", {"by_shell", "unnamed"}, {"report"}),
        ("scripts/theme.R", {"unnamed"}, {"report"}),
        ("first.txt", {"unnamed"}, {"report"}),
    ]:
        Path(name).write_text(Path(name).read_text() + "0")
        jobs = read_workflow().KEYS.jobs
        changed, before = {job.rule.name for path, job in jobs.items() if path not in before}, jobs
        assert reruns <= changed and not spared & changed, name


@pytest.mark.parametrize(
    ("code", "watched"),
    [
        ("from lib import inner", {"lib/__init__.py", "lib/inner.py", "lib/deep.py"}),
        ("import sys\nsys.path.insert(0, 'far/away')\nimport remote", {"far/away/remote.py"}),
        ("import importlib\nimportlib.import_module('near')", {"near.py"}),
        ("import numpy\nnumpy.loadtxt('my weights.txt')", {"my weights.txt"}),
        ("import os\nos.system('./run.sh --quick')", {"run.sh", "near.py"}),
        ('"""See near.py."""\nopen("my weights.txt", "a")  # near.py', set()),
        ("LOG = 'my weights.txt'\nwith open(LOG, mode='w'): pass", set()),
    ],
)
def test_the_ways_in_which_code_names_a_file(tmp_path, monkeypatch, code, watched):
    monkeypatch.chdir(tmp_path)
    write({"lib/__init__.py": "", "lib/inner.py": "from . import deep", "lib/deep.py": ""})
    write({"far/away/remote.py": "", "near.py": "", "my weights.txt": "1"})
    write({"run.sh": "python -m near > 'log'", "main.py": code})
    found = {os.path.relpath(path) for path in dependencies(Path("main.py"))}
    assert found == {"main.py", *watched}


def test_an_import_that_cannot_be_followed_leaves_no_result(study, capsys):
    hidden = EMBEDDER.replace(
        "from tools.sizes import WIDTH", "WIDTH = __import__('hid' + 'den').W"
    )
    write({"letters.py": hidden, "hidden.py": "W = 3"})
    study.set("studies.other.vectors", {"letters": "letters.py"})
    job = next(j for j in read_workflow(study="other").KEYS.jobs.values() if j.rule.name == "embed")
    with pytest.raises(SystemExit):
        run_script(job)
    assert "hidden.py was imported in a way" in capsys.readouterr().err
    assert not Path(job.outputs[0]).exists()


@pytest.fixture
def part(tmp_path, monkeypatch):
    """Gives a cached part's folder, and counts how often one is built."""
    monkeypatch.setenv("QUANTMAP_CACHE", str(tmp_path / "cache"))

    def build(folder):
        get.builds += 1
        with storage.writing(folder, "model", force=True) as draft:
            (draft.path / "numbers").write_text("123")

    def get(code):
        (tmp_path / "code.py").write_text(code)
        load = lambda folder: storage.read_manifest(folder, "model") and folder  # noqa: E731
        return building.built("english", [tmp_path / "code.py"], build, load)

    get.builds = 0
    return get


@pytest.mark.parametrize("name", ["numbers", "manifest.json", "../fingerprints.json"])
def test_the_cache_is_keyed_by_code_and_not_comments_and_is_built_again_if_damaged(part, name):
    folder = part("A = 1")
    assert part("A = 1  # one") == folder != part("A = 2") and part.builds == 2
    (folder / name).write_text("[7]")
    assert part("A = 1") == folder and (folder / "numbers").read_text() == "123"


def test_only_our_own_idle_folders_are_deleted(part):
    idle, edited, recent = part("A = 1"), part("A = 2"), part("A = 3")
    (edited / "notes.txt").write_text("mine")
    with storage.writing(mine := idle.with_name("english-0123456789ab"), "model"):
        pass
    long_ago = time.time() - 100 * 86_400
    for path in (mine, building._last_use(idle), building._last_use(edited)):
        os.utime(path, (long_ago, long_ago))
    part("A = 4")
    assert [folder.exists() for folder in (idle, edited, recent, mine)] == [False, True, True, True]
