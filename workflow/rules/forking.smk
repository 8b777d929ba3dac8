"""Spares the built-in jobs their start-up, when they run here in Snakemake's own environment.

Snakemake has no setting for how a script is started, so this takes the place of that one method.
"""

import os
from functools import partial, wraps
from inspect import unwrap

from snakemake.benchmark import benchmarked
from snakemake.script import PythonScript

from quantmap.study.forks import run_forked

start_afresh = unwrap(PythonScript.execute_script)


@wraps(start_afresh)
def start_script(job, fname, edit=False):
    is_elsewhere = job.conda_env or job.container_img or job.env_modules or job.shadow_dir
    if is_elsewhere or job.rulename not in BUILT_IN or not job.bench_record:
        return start_afresh(job, fname, edit)
    # What Snakemake would set, of the variables that these jobs' libraries read.
    variables = {f"{name}_NUM_THREADS": str(job.threads) for name in ("OMP", "OPENBLAS", "MKL")}
    variables["TMPDIR"] = job.resources.tmpdir
    run_forked(fname, os.environ | variables, partial(benchmarked, benchmark_record=job.bench_record))


# macOS's own libraries are not safe to fork.
if sys.platform == "linux" and workflow.is_main_process:
    PythonScript.execute_script = start_script
