"""Running scripts in forks of a process that has loaded their libraries.

Loading them takes longer than most of a small study's jobs. Each script still has a process of its
own, so nothing passes from one to the next. multiprocessing's fork server will not do, as it runs
the caller's main script again in each fork.
"""

import atexit
import gc
import importlib
import json
import os
import runpy
import signal
import subprocess
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path

from quantmap.core.collecting import spare_the_collector

LOADED = (
    "pyarrow.parquet",
    "quantmap.study.jobs",
    "quantmap.evaluation.trials",
    "quantmap.mapping.gp.solver",
)
_idle: dict[str, list["_Parent"]] = defaultdict(list)


def run_forked(
    script: str,
    environment: Mapping[str, str],
    watch: Callable[[int], AbstractContextManager[object]],
) -> None:
    """As `python script` would, and within `watch` of its process id."""
    idle = _idle[json.dumps([str(Path.cwd()), dict(environment)])]
    try:
        parent = idle.pop()
    except IndexError:
        parent = _Parent(environment)
    try:
        parent.connection.send_bytes(os.fsencode(script))
        with watch(int(parent.connection.recv_bytes())):
            status = int(parent.connection.recv_bytes())
        idle.append(parent)
    except (EOFError, ConnectionError):  # it could not load, or was killed
        status = parent.process.wait()
    if status:
        raise subprocess.CalledProcessError(status, [sys.executable, script])


class _Parent:
    """It has one fork at a time, and ends when its connection closes."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            # -P keeps the study's own files from standing in for libraries.
            command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno())]
            self.process = subprocess.Popen(command, env=environment, pass_fds=[theirs.fileno()])
        atexit.register(self.process.wait)
        atexit.register(self.connection.close)


def _serve(connection: Connection) -> str:
    """Returns only in a fork, with the script that it is to run."""
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)  # which is for the forks to heed
    for name in LOADED:
        importlib.import_module(name)
    gc.freeze()  # or a collection would make each fork copy every page
    with connection, warnings.catch_warnings(), suppress(EOFError, ConnectionError):
        # The only other threads are those of BLAS and of Arrow's allocator, which allow for forks.
        warnings.simplefilter("ignore", DeprecationWarning)
        while script := os.fsdecode(connection.recv_bytes()):
            if not (fork := os.fork()):
                signal.signal(signal.SIGINT, on_interrupt)
                return script
            connection.send_bytes(b"%d" % fork)
            connection.send_bytes(b"%d" % os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]))
    os._exit(0)


if __name__ == "__main__":
    spare_the_collector()
    sys.argv = [_serve(Connection(int(sys.argv[1])))]
    runpy.run_path(sys.argv[0], run_name="__main__")
