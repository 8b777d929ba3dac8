"""The one error that users are meant to read."""

import os
from collections.abc import Iterable
from pathlib import Path


class QuantmapError(Exception):
    """Bad input or settings. The message names the cause, and is shown with no traceback."""


def wrong_type(what: str, given: object, taken: str) -> QuantmapError:
    return QuantmapError(f"{what} must be {taken}, not {type(given).__name__}")


def as_path(what: str, given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise wrong_type(what, given, "a path")
    return Path(given)


def as_text(what: str, given: object) -> str:
    if not isinstance(given, str):
        raise wrong_type(what, given, "a string")
    return given


def as_texts(what: str, given: object) -> list[str]:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise wrong_type(what, given, "a list of strings")
    return [as_text(f"each of {what}", each) for each in given]
