"""From the text of a cell to one annotator's vote."""

import re

from quantmap.core.errors import QuantmapError
from quantmap.quantifiers.scale import QUANTIFIERS

Vote = str | float | None  # a label, a share, or no answer
KIND = "kind"  # QMR's label for what holds of the kind and not of its instances
LABELS = {name: name for name in (*QUANTIFIERS, KIND)} | {"concept": KIND, "none": "no"}
TRUTHS = {"yes": 1.0, "true": 1.0, "false": 0.0}  # and "no", which is a label too
BLANKS = ("", "na", "nan", "n/a", "#n/a", "-")
NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(%?)")


class OutOfRange(QuantmapError):
    """A number that is no share, percentage or count."""


def read_vote(value: str, maximum: float | None) -> Vote:
    """`value` is in lower case. A number is a percentage if marked so, or else out of `maximum`."""
    if value in BLANKS:
        return None
    if value in LABELS:
        return LABELS[value]
    if value in TRUTHS:
        return TRUTHS[value]
    match = NUMBER.fullmatch(value)
    if not match:
        raise QuantmapError(f"{value!r} is not a number or one of {', '.join(QUANTIFIERS)}, {KIND}")
    top = 100 if match[2] else maximum or 1
    if top >= 1000 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", match[1]):
        raise QuantmapError(f"{value} is ambiguous; drop any thousands separator")
    number = float(match[1].replace(",", "."))
    if not 0 <= number <= top:
        advice = "" if top != 1 else "; for counts or percentages, state their maximum"
        raise OutOfRange(f"{value} is not between 0 and {top:g}{advice}")
    return number / top
