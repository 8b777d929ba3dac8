"""Plans the study, which checks params.yaml, and gives each rule its part of a planned job.

A job's folder is named by a hash of its inputs, settings and code. So a folder that exists is
up to date, and inputs are `ancient`: modification times, which DVC does not keep, play no part.
"""

import sys
from pathlib import Path

from quantmap import QuantmapError
from quantmap.study.checks import check_cluster_folder
from quantmap.study.plan import plan_study
from quantmap.study.publishing import claim, recover
from quantmap.study.scaffold import RULES


def checked(step, *arguments):
    try:
        return step(*arguments)
    except (QuantmapError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)


PLAN = checked(plan_study, Path("params.yaml"), config)
recover(PLAN.root)
LOGS = Path("logs") / PLAN.study
# The target lists every job, or one that was forced or interrupted could be passed over.
EVERYTHING = [job.manifest for job in PLAN.jobs.values()]
MANIFEST = str(PLAN.root / "{job}" / "manifest.json")
LOG, BENCHMARK = str(LOGS / "{job}.log"), str(LOGS / "{job}.tsv")
DELIVERY_LOG = str(LOGS / "deliver.log")
RUN, DELIVER = (str(RULES.parent / "scripts" / name) for name in ("run.py", "deliver.py"))
ENVIRONMENT = str(RULES.parent / "envs" / "quantmap.yaml")


def jobs_of(stage):
    return f"{stage}-[A-Za-z0-9_-]+"


def needs(wildcards):
    return [ancient(manifest) for manifest in PLAN.jobs[wildcards.job].needs]


def order(wildcards):
    return PLAN.jobs[wildcards.job].order


def threads(wildcards):
    return PLAN.jobs[wildcards.job].cost.threads


def mem_mb(wildcards, attempt):
    return PLAN.jobs[wildcards.job].cost.mem_mb * 2 ** (attempt - 1)


def runtime(wildcards, attempt):
    return PLAN.jobs[wildcards.job].cost.minutes * 2 ** (attempt - 1)


onstart:
    global LOCK
    if workflow.non_local_exec:
        checked(check_cluster_folder, Path.cwd())
    LOCK = checked(claim, PLAN.root)
    for remark in PLAN.remarks:
        print(f"Note: {remark}", file=sys.stderr)
