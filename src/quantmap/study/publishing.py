"""Copying a study's results to reports/, and keeping its intermediates tidy."""

import filecmp
import os
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from quantmap.core.errors import QuantmapError
from quantmap.files import storage
from quantmap.files.cache import is_unchanged_result, remember_result
from quantmap.study.jobs import logging_to

SPARES = Path(".snakemake/spares")
# Hours of work that cannot be redone while the corpus is away.
_FROM_CORPUS = ("scan-", "vocabulary-", "count-", "ppmi-", "svd-", "word2vec-")
# Folders of reports/STUDY that are replaced whole, and those where a user's files may stay.
_WHOLE, _SHARED = (
    ("model", "spaces", "own", "predictions"),
    ("tables", "details", "figures", "plots"),
)
STUDY = "study"  # what the cache remembers published files by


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
        aside = Path(log).parent / "replaced" / time.strftime("%Y-%m-%d-%H%M%S")
        if kept := publish(Path(report), parts, Path(out), aside):
            logger.warning(
                f"{len(kept):,} files in {out} were not as this machine published them (first: "
                f"{kept[0]}). They are kept in {aside}."
            )
        root = Path(report).parent
        shutil.rmtree(SPARES / root.name, ignore_errors=True)
        if tidy:
            prune(root, current)
        else:
            _link(root, SPARES / root.name)
        logger.info(f"\nThe report is {out}/index.html, and the model {out}/model.\n")


def publish(report: Path, parts: dict[str, str], out: Path, aside: Path) -> list[Path]:
    """Replace what an earlier run put in `out`. Returns the files that were moved `aside` first,
    as a person may have changed them. Any other file of theirs stays where it is."""
    files = storage.read_manifest(report, "report")["files"]
    storage.read_manifest(Path(parts["model"]), "model")
    new = {out / name: report / name for name in files if name != "metrics.json"}
    for place, folder in parts.items():
        found = sorted(path for path in Path(folder).rglob("*") if path.is_file())
        new |= {out / place / path.relative_to(folder): path for path in found}
    # The metrics go first and come back last, so they never stand beside another run's tables.
    new[out / "metrics.json"] = report / "metrics.json"
    present = [p for name in (*_WHOLE, *_SHARED) for p in (out / name).rglob("*") if p.is_file()]
    kept = []
    for path in dict.fromkeys([*filter(Path.is_file, reversed(new)), *present]):
        if _is_published(path, out) or (path in new and filecmp.cmp(path, new[path], False)):
            path.unlink()
        elif path in new or path.relative_to(out).parts[0] in _WHOLE:
            (moved := aside / path.relative_to(out)).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, moved)
            kept.append(path)
    for folder in _WHOLE:
        shutil.rmtree(out / folder, ignore_errors=True)
    (out / "spaces").mkdir(parents=True)
    (out / "spaces" / ".gitignore").write_text("*\n")  # whatever the study's own says
    # A copy that breaks off lacks a file that its manifest lists, and so is refused.
    for path, source in new.items():
        with storage.writing_file(path) as copy:
            shutil.copyfile(source, copy)
            remember_result(copy, STUDY)
    return kept


def _is_published(path: Path, out: Path) -> bool:
    return path == out / "spaces" / ".gitignore" or is_unchanged_result(path, STUDY)


def prune(root: Path, current: Collection[str]) -> None:
    """Remove one study's folders that its present settings do not use."""
    has_corpus = any(name.startswith("scan-") for name in current)
    for folder in root.iterdir():
        if folder.name not in current and (has_corpus or not folder.name.startswith(_FROM_CORPUS)):
            shutil.rmtree(folder, ignore_errors=True)
