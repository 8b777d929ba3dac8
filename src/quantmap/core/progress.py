"""Progress and time left: shown on a terminal, and never in a pipe or a log."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    shown: Iterable[T] = tqdm(items, what, total, leave=False, delay=1)
    return shown
