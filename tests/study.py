"""A tiny study in a folder of its own, run with the real Snakemake, DVC and git."""

import json
import logging
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import world
from ruamel.yaml import YAML
from snakemake.api import SnakemakeApi
from snakemake.settings.types import ConfigSettings, ResourceSettings

from quantmap.study.scaffold import make_study_folder

CORPUS = 'data/raw/Al\'s "big" corpus'
TINY = {
    "corpora": [{"path": CORPUS, "format": "ukwac"}],
    "norm_sets": {"ours": {"file": "data/raw/my norms.tsv", "test_concepts": 6}},
    "splits": 2,
    "ablation_splits": 0,
}
OTHER = {key: value for key, value in TINY.items() if key != "corpora"}
OTHER["vectors"] = {"mine": "vectors.txt"}
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
}
ENVIRONMENT |= {
    f"GIT_{who}_{what}": "a@b.c" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
}


class Study:
    def __init__(self, folder):
        self.folder = Path(folder)

    @classmethod
    def create(cls, folder):
        make_study_folder(folder)
        study = cls(folder)
        (folder / CORPUS).mkdir()
        (folder / CORPUS / "a.vert").write_text(world.corpus(0))
        rows = world.sparse_rows()
        world.write_norms(folder / "data/raw/my norms.tsv", rows)
        world.write_vectors(folder / "vectors.txt", world.vectors())
        study.set("studies", {"tiny": TINY, "other": OTHER})
        study.set("study", "tiny")
        study.set("svd.dimensions", 8)
        study.set("mapping.methods", ["plsr"])
        return study

    def set(self, dotted, value):
        yaml = YAML()
        place = params = yaml.load(self.folder / "params.yaml")
        *parents, key = dotted.split(".")
        for parent in parents:
            place = place[parent]
        place[key] = json.loads(json.dumps(value))
        yaml.dump(params, self.folder / "params.yaml")

    def start(self, *command, **options):
        options = {
            "env": ENVIRONMENT,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        } | options
        return subprocess.Popen(list(map(str, command)), cwd=self.folder, text=True, **options)

    def run(self, *command, fails=False, **options):
        process = self.start(*command, **options)
        output = process.communicate(timeout=900)[0]
        assert bool(process.returncode) == fails, output
        return output

    def ran(self, *command, **options):
        """The stages of which the command ran a job."""
        output = self.run(*command, **options)
        return set(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", output)) - {"all", "tidy"}

    def commit(self):
        self.run("git", "add", "-A")
        self.run("git", "commit", "-qm", "Work")

    def metrics(self, study="tiny"):
        return json.loads((self.folder / "reports" / study / "metrics.json").read_text())

    def is_current(self, **overrides):
        """Whether the published scores equal those of running every job afresh, one by one."""
        with tempfile.TemporaryDirectory() as scratch:
            skipped = shutil.ignore_patterns("processed", "reports", "logs", "src", "rules", ".*")
            copy = shutil.copytree(self.folder, Path(scratch) / "s", ignore=skipped)
            with chdir(copy), mock.patch("quantmap.report.writing.draw_all", return_value=[]):
                workflow = read_workflow(**overrides)
                report, published = run_in_process(workflow), self.folder / workflow.REPORTS
                return all(
                    (report / name).read_text() == (published / name).read_text()
                    for name in ("metrics.json", "tables/scores.tsv")
                )


def read_workflow(**config):
    """What the Snakefile of the current folder defines."""
    with SnakemakeApi() as api:
        settings = ResourceSettings(cores=1), ConfigSettings(config=config)
        return SimpleNamespace(**api.workflow(*settings)._workflow.globals)


def run_script(job):
    """A rule's script, without the seconds that a process of its own takes to start."""
    provenance = {"provenance": {"stamps": job.stamps, "checksums": job.checksums}}
    snakemake = SimpleNamespace(
        rule=job.rule.name,
        input=job.input,
        output=job.outputs,
        params=job.params | provenance,
        wildcards=SimpleNamespace(**job.wildcards),
        log=[os.devnull],
        threads=1,
    )
    logger = logging.getLogger("quantmap")
    with mock.patch.multiple(logger, handlers=[], propagate=logger.propagate):
        runpy.run_path(str(Path(str(job.rule.basedir), job.rule.script)), {"snakemake": snakemake})


def run_in_process(workflow):
    """Runs every job, and returns the report's folder."""
    for job in workflow.KEYS.jobs.values():
        run_script(job)
    return Path(workflow.DELIVERY["report"]).resolve()
