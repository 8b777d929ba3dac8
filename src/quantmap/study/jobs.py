"""What surrounds the few lines of each rule's script: its log, its threads, and a last check."""

import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from threadpoolctl import threadpool_limits

from quantmap.core.collecting import spare_the_collector
from quantmap.core.errors import QuantmapError
from quantmap.files.fingerprints import stamp
from quantmap.files.storage import MANIFEST
from quantmap.study.links import original_path
from quantmap.study.own_code import unwatched


@contextmanager
def running(snakemake: Any) -> Iterator[SimpleNamespace]:
    """A job's `input`, `params`, `wildcards`, `log` and folder `out`.

    Inputs are paths, and an earlier job's is its folder. The result stands only if the inputs and
    the code are still those of its key.
    """
    spare_the_collector()
    out, params = Path(snakemake.output[0]).parent, dict(snakemake.params.items())
    provenance = params.pop("provenance")
    inputs = SimpleNamespace(**{name: _paths(item) for name, item in snakemake.input.items()})
    # One BLAS thread, as more round differently and results must not depend on --cores.
    with logging_to(snakemake.log[0], snakemake.rule) as log, threadpool_limits(1):
        for left in out.glob("*"):  # by a run that was forced or killed
            shutil.rmtree(left) if left.is_dir() else left.unlink()
        loaded = set(sys.modules)
        yield SimpleNamespace(
            input=inputs,
            params=params,
            wildcards=snakemake.wildcards,
            checksums=provenance["checksums"],
            log=log,
            out=out,
        )
        for name, then in provenance["stamps"].items():
            if stamp(Path(name)) != then:
                shutil.rmtree(out)
                raise QuantmapError(f"{name} changed during the run; run again")
        for path in unwatched(set(sys.modules) - loaded, provenance["stamps"]):
            shutil.rmtree(out)
            raise QuantmapError(
                f"{path} was imported in a way that cannot be followed, so editing it would leave "
                "this result stale. Name it in an import statement, or its path in a string"
            )


def _paths(item: Any) -> Any:
    if isinstance(item, list):
        return [_paths(each) for each in item]
    return Path(item).parent if Path(item).name == MANIFEST else original_path(Path(item))


@contextmanager
def logging_to(log: str, step: str) -> Iterator[logging.Logger]:
    """Messages, and the cause of a failure, are both shown and kept in `log`."""
    logger = logging.getLogger("quantmap")
    logger.handlers = [logging.StreamHandler(), logging.FileHandler(log, "w", "utf-8")]
    logger.setLevel(logging.INFO)
    logger.propagate = logging.raiseExceptions = False  # on a full disk the log itself may fail
    try:
        yield logger
    except Exception as error:
        is_expected = isinstance(error, QuantmapError | OSError | MemoryError)
        logger.error(f"Error in {step}: {error}", exc_info=not is_expected)
        raise SystemExit(1) from None
