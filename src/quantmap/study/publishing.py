"""Copying a study's results to reports/, and keeping its intermediates tidy."""

import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.study.jobs import logging_to

SPARES = Path(".snakemake/spares")
# Hours of work that cannot be redone while the corpus is away.
_FROM_CORPUS = ("scan-", "vocabulary-", "count-", "ppmi-", "svd-", "word2vec-")


def claim(root: Path) -> FileLock:
    """Lock a study against a second run. Unlike Snakemake's lock, this dies with its process."""
    root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(root.with_name(f".{root.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise QuantmapError(f"another run is using {root}; wait for it to end") from None
    for draft in root.glob(".*.tmp"):  # left by a run that was killed
        shutil.rmtree(draft, ignore_errors=True)
    return lock


def recover(root: Path) -> None:
    """`dvc exp run` starts by deleting whatever DVC has not recorded. Put Snakemake's work back."""
    if "DVC_EXP_BASELINE_REV" in os.environ:
        _link(SPARES / root.name, root)


def _link(source: Path, target: Path) -> None:
    """Hard-link the finished folders that `target` lacks. Without links, they are just redone."""
    for manifest in source.glob(f"[!.]*/{storage.MANIFEST}"):
        folder = target / manifest.parent.name
        if not folder.exists():
            draft = target / f".{folder.name}.tmp"
            with suppress(OSError):
                shutil.copytree(manifest.parent, draft, copy_function=os.link)
                draft.rename(folder)
            shutil.rmtree(draft, ignore_errors=True)


def deliver(
    report: str, parts: dict[str, str], out: str, current: list[str], tidy: bool, log: str
) -> None:
    """`parts` has the jobs' folders that are copied whole, by their place under `out`."""
    with logging_to(log, "deliver") as logger:
        publish(Path(report), parts, Path(out))
        root = Path(report).parent
        shutil.rmtree(SPARES / root.name, ignore_errors=True)
        if tidy:
            prune(root, current)
        else:
            _link(root, SPARES / root.name)
        logger.info(f"\nThe report is {out}/index.html, and the model {out}/model.\n")


def publish(report: Path, parts: dict[str, str], out: Path) -> None:
    """Replace what an earlier run put in `out`, and leave any other file alone."""
    files = storage.read_manifest(report, "report")["files"]
    storage.read_manifest(Path(parts["model"]), "model")
    # The metrics go first and come back last, so they never stand beside another run's tables.
    (out / "metrics.json").unlink(missing_ok=True)
    for folder in ("model", "spaces", "own", "predictions"):
        shutil.rmtree(out / folder, ignore_errors=True)
    (out / "spaces").mkdir(parents=True)
    (out / "spaces" / ".gitignore").write_text("*\n")  # whatever the study's own says
    for place, folder in parts.items():
        # A copy that breaks off lacks a file that its manifest lists, and so is refused.
        shutil.copytree(folder, out / place, copy_function=shutil.copyfile)
    for folder in ("tables", "details", "figures", "plots"):
        for stale in (out / folder).glob("*"):
            if stale.is_file() and f"{folder}/{stale.name}" not in files:
                stale.unlink()
    for name in sorted(files, key=lambda name: name == "metrics.json"):
        with storage.writing_file(out / name) as copy:
            shutil.copyfile(report / name, copy)


def prune(root: Path, current: Collection[str]) -> None:
    """Remove one study's folders that its present settings do not use."""
    has_corpus = any(name.startswith("scan-") for name in current)
    for folder in root.iterdir():
        if folder.name not in current and (has_corpus or not folder.name.startswith(_FROM_CORPUS)):
            shutil.rmtree(folder, ignore_errors=True)
