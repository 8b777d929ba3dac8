"""No sequence of Snakemake and DVC gives a stale number or redoes work."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pandas as pd
import pytest
import world
from filelock import FileLock
from study import CORPUS, ENVIRONMENT, Study

import quantmap

pytestmark = pytest.mark.slow

FOLDER = 'Al\'s "best" $tudy'
SCORING = {"evaluate", "baselines", "sealed", "model", "score_model", "report"}
FROM_SPACE = {"count_space", "embed"} | SCORING
FROM_COUNTS = {"count", "ppmi", "svd"} | FROM_SPACE
FROM_SCAN = {"scan", "vocabulary", "coverage"} | FROM_COUNTS


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """Run once, and shared by pytest-xdist's workers."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with FileLock(base / "finished.lock"):
        if not (base / "finished.done").exists():
            study = Study.create(base / "finished")
            study.run("dvc", "add", CORPUS, "data/raw/my norms.tsv")
            assert study.ran("dvc", "repro") == FROM_SCAN | {"norms", "align"}
            study.commit()
            (base / "finished.done").touch()
    return Study(base / "finished")


@pytest.fixture
def study(finished, tmp_path):
    return Study(shutil.copytree(finished.folder, tmp_path / FOLDER))


def test_nothing_is_redone_by_either_tool(study):
    assert study.ran("snakemake") == study.ran("dvc", "repro") == set()
    assert study.is_current()
    assert study.run("git", "status", "--porcelain") == ""
    assert "model: reports/tiny/model" in study.run("quantmap", "describe", "owl")


def test_an_svd_setting_then_dvc_then_an_old_commit(study):
    before = study.metrics()
    study.set("svd.dimensions", 3)
    assert study.ran("snakemake", "--cores", 1) == FROM_SPACE | {"svd"}
    assert study.ran("dvc", "repro") == set()
    assert study.is_current() and study.metrics() != before
    assert "ours.cooc.plsr.spearman" in study.run("dvc", "metrics", "diff")
    assert "svd.dimensions" in study.run("dvc", "params", "diff")
    study.run("dvc", "plots", "diff")
    assert "feature_mean" in (study.folder / "dvc_plots" / "index.html").read_text()

    study.commit()
    study.run("git", "checkout", "-q", "HEAD~")
    study.run("dvc", "checkout")
    study.set("svd.exponent", 0.5)
    assert study.ran("snakemake") == FROM_SPACE
    assert study.is_current()


def test_an_override_reruns_its_method_alone_and_is_recorded(study):
    before = set(os.listdir(study.folder / "data/processed/tiny"))
    assert study.ran("snakemake", "--config", "mapping={components: 1}") == SCORING
    new = set(os.listdir(study.folder / "data/processed/tiny")) - before
    assert all("plsr" in name for name in new if name.startswith("evaluate"))
    assert study.metrics()["overrides"] == {"mapping.components": "1"}
    assert study.is_current(mapping={"components": 1})
    assert study.ran("dvc", "repro") == set() and "overrides" not in study.metrics()
    assert set(os.listdir(study.folder / "data/processed/tiny")) == before


def test_a_counting_setting_reuses_the_scan(study):
    study.set("counting.window", 1)
    assert study.ran("dvc", "repro") == FROM_COUNTS
    assert study.is_current()


def test_a_corpus_file_added_edited_and_removed(study):
    before, extra = study.metrics(), study.folder / CORPUS / "b.vert"
    extra.write_text(world.corpus(1))
    assert study.ran("snakemake") == FROM_SCAN and study.is_current()
    status = extra.stat()
    extra.write_text(extra.read_text().replace("owl", "cat"))
    os.utime(extra, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert study.ran("snakemake") == FROM_SCAN and study.is_current()
    extra.unlink()
    assert study.ran("snakemake") == set() and study.metrics() == before


def test_an_edited_label_does_not_count_again(study):
    before, norms = study.metrics(), study.folder / "data/raw/my norms.tsv"
    norms.write_text(norms.read_text().replace("flies\tmost", "flies\tfew"))
    assert study.ran("dvc", "repro") == SCORING | {"norms", "align"}
    assert study.is_current() and study.metrics() != before


def test_edited_code_reruns_what_imports_it(study):
    before = study.metrics()["ours"]
    package = shutil.copytree(Path(quantmap.__file__).parent, study.folder / "src" / "quantmap")
    shutil.copytree(Path(__file__).parents[1] / "workflow", study.folder / "workflow")
    source = package / "mapping" / "methods" / "feature_mean.py"
    for file in (*package.rglob("*.py"), *study.folder.glob("workflow/scripts/*.py")):
        file.write_text(file.read_text().replace('"""', '"""Reworded. ', 1) + "\n# A comment.\n")
    assert study.ran("snakemake") == set()
    source.write_text(source.read_text().replace("Answer(row.", "Answer(-row."))
    assert study.ran("snakemake") == {"baselines", "report"}
    after = study.metrics()["ours"]
    assert after["cooc"] == before["cooc"]
    assert after["none"]["feature_mean"]["spearman"] == -before["none"]["feature_mean"]["spearman"]


def test_a_clone_pulls_and_goes_on(study, tmp_path):
    study.run("dvc", "remote", "add", "-d", "store", tmp_path / "remote")
    study.run("dvc", "push")
    study.commit()
    (other := Study(tmp_path / "other")).folder.mkdir()
    other.run("dvc", "init", "--no-scm")
    other.run("dvc", "get", study.folder, "reports/tiny/model")
    other.run("dvc", "import", study.folder, "reports/tiny/spaces/cooc")
    assert quantmap.load(other.folder / "model").describe("owl")
    assert quantmap.train(study.folder / "data/raw/my norms.tsv", other.folder / "cooc", "plsr")

    study.run("git", "clone", "-q", ".", tmp_path / "clone")
    clone = Study(tmp_path / "clone")
    clone.run("dvc", "pull", "data/processed/tiny", "data/raw/my norms.tsv")
    clone.set("svd.exponent", 0)
    for command in (["snakemake"], ["dvc", "repro"]):
        assert "dvc pull" in clone.run(*command, fails=True)
    assert list(clone.folder.glob("data/processed/tiny/count-*/manifest.json"))
    clone.run("dvc", "pull")
    assert clone.ran("dvc", "repro") == FROM_SPACE and clone.is_current()


def test_switching_study_and_back(study):
    before = study.metrics()
    assert "scan" not in study.ran("snakemake", "--config", "study=other")
    assert study.is_current(study="other") and "mine" in study.metrics("other")["ours"]
    assert study.ran("dvc", "exp", "run", "-S", "study=other") == set()
    assert study.ran("dvc", "exp", "run", "-S", "study=tiny") == set()
    assert study.metrics() == before


def test_a_queued_sweep(study):
    study.run("dvc", "exp", "run", "--queue", "-S", "svd.exponent=0,0.5")
    study.run("dvc", "exp", "run", "--run-all")
    header, *rows = (
        line.split(",") for line in study.run("dvc", "exp", "show", "--csv").splitlines() if line
    )
    scores = {
        row[header.index("svd.exponent")]: row[header.index("ours.cooc.plsr.spearman")]
        for row in rows
    }
    assert set(scores) == {"0", "0.5", "1.0"} and len(set(scores.values())) == 3


def test_a_run_killed_midway(study):
    study.set("counting.window", 2)
    process = study.start("snakemake", start_new_session=True, stdout=subprocess.DEVNULL)
    while not list(study.folder.glob("data/processed/tiny/.quantmap-count-*.tmp")):
        assert process.poll() is None
        time.sleep(0.005)
    os.killpg(process.pid, signal.SIGSTOP)
    assert "another run is using" in study.run("snakemake", fails=True)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert study.ran("snakemake") == FROM_COUNTS and study.is_current()
    assert not list(study.folder.glob("data/processed/tiny/.*"))


def test_a_full_disk(study, tmp_path):
    processed = study.folder / "data" / "processed"
    shutil.copytree(processed, tmp_path / "kept")
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=20m", "tmpfs", processed]).returncode:
        pytest.skip("needs the right to mount a small tmpfs")
    try:
        shutil.copytree(tmp_path / "kept", processed, dirs_exist_ok=True)
        (processed / "filler").write_bytes(bytes(shutil.disk_usage(processed).free - 5000))
        study.set("svd.exponent", 0.5)
        assert "No space left" in study.run("snakemake", fails=True)
        (processed / "filler").unlink()
        assert study.ran("snakemake") == FROM_SPACE and study.is_current()
    finally:
        subprocess.run(["umount", processed], check=True)


def test_a_failed_job_shows_its_cause(study):
    (study.folder / CORPUS / "b.vert").write_text("<s>\n" + "cats\tcat\tNNS\n" * 50)
    output = study.run("snakemake", fails=True)
    assert "b.vert, line 2" in output and "columns swapped" in output and "Traceback" not in output


@pytest.mark.parametrize("shell", ["tcsh", "fish"])
def test_dvc_under_another_login_shell(study, shell):
    if not (path := shutil.which(shell)):
        pytest.skip(f"needs {shell} on PATH")
    output = study.run("dvc", "repro", env=ENVIRONMENT | {"SHELL": path, "QUANTMAP_CORES": "7"})
    assert "Provided cores: 7" in output and "The report is reports/tiny" in output


def test_one_split_is_asked_for_by_its_path_and_never_stale(study):
    def asked(*options):
        ran = study.ran("snakemake", path, *options)
        return ran, pd.read_csv(study.folder / path, sep="\t")["predicted"].to_numpy()

    path = "reports/tiny/predictions/ours/cooc/plsr/1.tsv"
    pairs = pd.read_parquet(study.folder / "reports/tiny/details/predictions.parquet")
    expected = pairs.query("method == 'plsr' and kind == 'split' and number == 1")["predicted"]
    assert asked() == ({"evaluate", "predictions"}, pytest.approx(expected.to_numpy(), abs=1e-5))
    assert asked("--config", "mapping={components: 1}")[1] != pytest.approx(expected, abs=1e-5)
    assert asked() == ({"predictions"}, pytest.approx(expected.to_numpy(), abs=1e-5))


def test_rules_are_named_to_stop_at_or_force_and_a_wrong_key_is_refused(study):
    study.set("svd.dimensions", 3)
    assert study.ran("snakemake", "--forcerun", "ppmi", "--until", "svd") == {"ppmi", "svd"}
    wrong = "data/processed/tiny/svd-0123456789ab/manifest.json"
    assert "is that of others" in study.run("snakemake", wrong, fails=True)


def test_the_documented_rule_of_ones_own(study):
    page = (Path(__file__).parents[1] / "docs" / "own-rule.md").read_text()
    rule, script = re.findall(r"```python\n(.*?)```", page, re.S)[:2]
    # Snakemake cannot start a `run` block in a folder with both kinds of quote in its name.
    study = Study(study.folder.rename(study.folder.with_name("my study")))
    (study.folder / "rules").mkdir()
    (file := study.folder / "rules" / "errors.smk").write_text(f"{rule}\n\n{script}")
    assert study.ran("snakemake") == {"evaluate", "worst_errors", "dissect"}
    own = study.folder / "reports/tiny/own"
    errors = pd.read_csv(own / "worst_errors/errors.tsv", sep="\t")
    assert len(errors) == 10 and errors["error"].is_monotonic_decreasing
    assert "owl-n" in (own / "dissect/counts.sm").read_text()
    file.write_text(file.read_text().replace("top=10", "top=3"))
    assert "worst_errors" in study.ran("dvc", "repro")
    assert len(pd.read_csv(own / "worst_errors/errors.tsv", sep="\t")) == 3


def test_lint_and_snakemakes_own_report(study):
    study.run("snakemake", "--lint")
    study.run("snakemake", "--report", "run.html")
    assert (study.folder / "run.html").stat().st_size


needs_slurm = pytest.mark.skipif(
    "QUANTMAP_TEST_SLURM" not in os.environ, reason="run by `make test-slurm`"
)
HUNGRY = """
import time
from dataclasses import dataclass
import numpy as np
from quantmap.mapping.methods import plsr

@dataclass(frozen=True)
class Hungry(plsr.PLSR):
    @classmethod
    def fit(cls, training):
        if len(training.concepts) == 32:  # every concept, so this is the model's job
            held = np.ones(1_200_000_000, np.uint8)
            time.sleep(5)
        return super().fit(training)
"""


def on_cluster(study, name):
    with (study.folder / "profiles/slurm/config.yaml").open("a") as profile:
        profile.write("slurm-status-command: squeue\nslurm-init-seconds-before-status-checks: 3\n")
    return Study(study.folder.rename(study.folder.with_name(name)))


@needs_slurm
def test_a_path_that_cannot_reach_slurm_is_refused(study):
    output = on_cluster(study, f"{FOLDER} 2").run(
        "snakemake", "--workflow-profile", "profiles/slurm", fails=True
    )
    assert "Rename the folder" in output and "SLURM jobid" not in output


@needs_slurm
def test_snakemake_on_slurm_gives_the_local_metrics(study):
    cluster = on_cluster(study, 'my "best" $tudy')
    before = cluster.metrics()
    shutil.rmtree(cluster.folder / "data" / "processed")
    shutil.rmtree(cluster.folder / "reports")
    assert "SLURM jobid" in cluster.run("snakemake", "--workflow-profile", "profiles/slurm")
    assert cluster.metrics() == before


@needs_slurm
def test_dvc_on_slurm_retries_a_job_that_ran_out_of_memory(study):
    cluster = on_cluster(study, "Al's study")
    (cluster.folder / "hungry.py").write_text(HUNGRY)
    cluster.set("mapping.methods", ["hungry.py"])
    output = cluster.run("dvc", "repro", env=ENVIRONMENT | {"QUANTMAP_PROFILE": "slurm"})
    assert "SLURM jobid" in output and output.count("Error in rule model") == 1
    assert "localrule tidy" in output and cluster.is_current()
