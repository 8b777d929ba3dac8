"""A script in a fork behaves as it would in a process started for it."""

import os
import signal
import subprocess
import sys
from contextlib import nullcontext

import pytest

from quantmap.study.forks import run_forked

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="jobs are forked only on Linux")
ENVIRONMENT = os.environ | {"WORD": "owl"}


@pytest.fixture
def run(tmp_path):
    def run(source, watch=nullcontext):
        (script := tmp_path / "a b.py").write_text("import atexit, os, pandas, sys\n" + source)
        run_forked(str(script), ENVIRONMENT, watch)

    # Tests that were started in the background would hand down an ignored interrupt.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield run
    signal.signal(signal.SIGINT, inherited)


def test_scripts_share_a_parent_and_nothing_else(run, tmp_path):
    source = f"""
found = os.getpid(), os.getppid(), os.environ["WORD"], hasattr(pandas, "mark"), __name__
atexit.register(print, *found, file=open({str(tmp_path / "out")!r}, "a"), flush=True)
pandas.mark = os.environ["WORD"] = "cat"
"""
    watched = []
    for _ in range(2):
        run(source, lambda pid: nullcontext(watched.append(str(pid))))
    first, second = map(str.split, (tmp_path / "out").read_text().splitlines())
    assert [first[0], second[0]] == watched and first[0] != second[0]
    assert first[1:] == second[1:] and first[2:] == ["owl", "False", "__main__"]


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("sys.exit(3)", 3),
        ("1 / 0", 1),
        (f"os.kill(os.getpid(), {signal.SIGKILL})", -signal.SIGKILL),
        (f"os.kill(os.getpid(), {signal.SIGINT}); os.getpid()", -signal.SIGINT),
        (f"os.kill(os.getppid(), {signal.SIGKILL})", -signal.SIGKILL),
    ],
)
def test_a_failure_is_reported_and_the_next_script_runs(run, source, status):
    with pytest.raises(subprocess.CalledProcessError) as failed:
        run(source)
    assert failed.value.returncode == status
    run("")
