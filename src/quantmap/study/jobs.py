"""Jobs. Each fills a folder named by a hash of all that bears on it, so none can go stale."""

import importlib
import inspect
import logging
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, validate_call
from threadpoolctl import threadpool_limits

from quantmap import storage
from quantmap.errors import QuantmapError
from quantmap.study.keys import Checksums, code_key, digest, stamp

STAGES = Path(__file__).parent / "stages"


@dataclass(frozen=True)
class Raw:
    """An argument that the stage gets as `text`, and whose meaning lies in some files."""

    text: str
    files: tuple[Path, ...]
    is_code: bool = False

    @classmethod
    def file(cls, path: Path) -> "Raw":
        return cls(str(path), (path,))


@dataclass(frozen=True)
class Cost:
    threads: int = 1
    mem_mb: int = 1000
    minutes: int = 10


@dataclass(frozen=True)
class Job:
    stage: str
    folder: Path
    needs: list[str]  # the manifests of earlier jobs
    order: dict[str, Any]  # plain data, for `run_job`
    cost: Cost

    @property
    def manifest(self) -> str:
        return str(self.folder / storage.MANIFEST)


@dataclass
class Jobs:
    root: Path
    checksums: Checksums
    by_name: dict[str, Job] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)  # each raw file's checksum

    def add(self, stage: str, label: str, cost: Cost, /, **arguments: Any) -> Job:
        needs: list[str] = []
        files: list[Path] = []
        code = [STAGES / f"{stage}.py"]

        def walk(value: Any, for_key: bool) -> Any:
            if isinstance(value, Job):
                needs.append(value.manifest)
                return value.folder.name if for_key else str(value.folder)
            if isinstance(value, Raw):
                (code if value.is_code else files).extend(value.files)
                # The name, not the path: moving a study or its environment changes no result.
                sums = [self.checksums.of(file) for file in value.files]
                return [Path(value.text).name, sums] if for_key else value.text
            if isinstance(value, BaseModel):
                return value.model_dump(mode="json")
            if isinstance(value, Mapping):
                return {key: walk(item, for_key) for key, item in value.items()}
            if isinstance(value, list | tuple):
                return [walk(item, for_key) for item in value]
            return value

        keyed, plain = walk(arguments, for_key=True), walk(arguments, for_key=False)
        source = code_key(*code)
        name = re.sub(r"[^A-Za-z0-9_-]+", "_", f"{stage}-{label}")[:80].rstrip("-")
        folder = self.root / f"{name}-{digest([source, keyed])[:12]}"
        order = {"stage": stage, "folder": str(folder), "arguments": plain}
        order |= {
            "code": [list(map(str, code)), source],
            "stamps": {str(f): stamp(f) for f in files},
        }
        self.inputs |= {str(file): self.checksums.of(file) for file in files}
        self.by_name[folder.name] = Job(stage, folder, sorted(set(needs)), order, cost)
        return self.by_name[folder.name]


def run_job(order: Mapping[str, Any], cores: int) -> None:
    """Run one job's stage. Its result stands only if its inputs are still those of its key."""
    folder = Path(order["folder"])
    shutil.rmtree(folder, ignore_errors=True)
    run = importlib.import_module(f"quantmap.study.stages.{order['stage']}").run
    threaded = {"cores": cores} if "cores" in inspect.signature(run).parameters else {}
    # One BLAS thread, as more round differently and results must not depend on --cores.
    with threadpool_limits(1):
        validate_call(run)(folder, **order["arguments"], **threaded)
    modules, key = order["code"]
    changed = [name for name, then in order["stamps"].items() if stamp(Path(name)) != then]
    if changed or code_key(*map(Path, modules)) != key:
        shutil.rmtree(folder)
        raise QuantmapError(
            f"{changed[0] if changed else 'the code'} changed during the run; run again"
        )


def run_logged(order: Mapping[str, Any], cores: int, log: str) -> None:
    with logging_to(log, order["stage"]):
        run_job(order, cores)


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
