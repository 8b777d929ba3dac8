"""Telling features from their statistics, by name: `loud.mean`, `loud (SD)`, `N_loud`, `loudSE`."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from quantmap.language.names import normalise, some_names

_MEAN = "means?|average|avg|mn|m"
# No ordinary feature ends in one of these.
_SPREAD = r"(?:standard|std?)[ ._]?(?:dev(?:iation)?|err(?:or)?)|sds?|se|sem|std"
# These may stand alone as a heading. The rest are statistics only when named after a feature.
_ALONE = rf"{_SPREAD}|n|var|variance|iqr|(?:\d\d ?%[ ._]?)?ci(?:[ ._]?\d\d)?(?:[ ._]?(?:low|up|hi)[a-z]*)?"
_STATISTIC = rf"{_ALONE}|median|mdn|min|max|count|nobs"
_EDGE = r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"  # of a word in camel case
_JOINTS = " ._-:/,"


class _Mark(NamedTuple):
    """A statistic's word within a name."""

    word: str
    stem: str  # the rest of the name
    place: Literal["start", "middle", "end", "alone"]


def _mark(words: str, name: str) -> _Mark | None:
    found = re.search(rf"(?:(?<![^\W_])|{_EDGE})(?i:{words})(?:(?![^\W_])|{_EDGE})", name)
    if not found:
        return None
    before = name[: found.start()].rstrip(_JOINTS + "([")
    after = name[found.end() :].lstrip(_JOINTS + ")]")
    if not before and (not after or after.isdecimal()):  # R and pandas number repeated headings
        return _Mark(found[0], "", "alone")
    stem = f"{before} {after}".strip()
    return _Mark(found[0], stem, "middle" if before and after else "end" if before else "start")


def is_mean(name: str) -> bool:
    """Whether it is `mean`, `M` or the like, and nothing more."""
    return bool(re.fullmatch(_MEAN, name, re.I))


def is_spread(name: str) -> bool:
    return bool(re.fullmatch(_SPREAD, name, re.I))


def is_statistic(name: str) -> bool:
    return bool(re.fullmatch(f"{_MEAN}|{_STATISTIC}", name, re.I))


def names_a_mean(name: str) -> bool:
    return _mark(_MEAN, name) is not None


def names_a_statistic(name: str) -> bool:
    """One other than the mean."""
    return _mark(_ALONE, name) is not None


def statistics(names: Mapping[int, str]) -> dict[int, str]:
    """The names that are statistics other than the mean, each with the feature that it describes."""
    marks = {at: mark for at, name in names.items() if (mark := _mark(_STATISTIC, name))}
    if not marks:
        return {}
    means = {at: mark for at, name in names.items() if (mark := _mark(_MEAN, name))}
    averaged = {normalise(mark.stem) for mark in means.values()}
    plain = set(map(normalise, names.values()))
    found = {}
    for at, (word, stem, place) in marks.items():
        if place == "alone":  # it describes its neighbour
            if "" in averaged or re.fullmatch(_ALONE, word, re.I):
                found[at] = normalise(means[at - 1].stem if at - 1 in means else "")
        elif (
            normalise(stem) in averaged
            or (place != "middle" and normalise(stem) in plain)
            or (place == "end" and is_spread(word))
        ):
            found[at] = normalise(stem)
    return found


def choose_features(names: Mapping[int, str]) -> tuple[dict[int, str], list[str]]:
    """The features among a matrix's headings, with notices. `loud.mean` is `loud`."""
    described, notices = statistics(names), []
    others = {at: name for at, name in names.items() if at not in described}
    means = {at: mark for at, name in others.items() if (mark := _mark(_MEAN, name))}
    stems = set(described.values())
    places = {mark.place for mark in means.values() if normalise(mark.stem) in stems}
    if len(means) == len(others) > 1:
        places = {mark.place for mark in means.values()}
    means = {at: mark for at, mark in means.items() if mark.place in places}
    if passed := [
        names[at] for at in names if at in described or (at in means and not means[at].stem)
    ]:
        notices.append(
            f"taken for statistics, not features, and passed over: {some_names(passed)}. "
            "To read one as a feature, rename it"
        )
    others = {at: name for at, name in others.items() if at not in means}
    if not (features := {at: mark.stem for at, mark in means.items() if mark.stem}):
        return others, notices
    first = next(iter(features))
    notices.append(
        f"each mean is read as a feature: {names[first]} as {normalise(features[first])}"
    )
    # Beside means, a bare heading is the likes of word length, unless it has statistics too.
    features |= {at: name for at, name in others.items() if normalise(name) in stems - {""}}
    if rest := [name for at, name in others.items() if at not in features]:
        notices.append(
            f"not headed as the means are, and passed over: {some_names(rest)}. "
            f"To read one, head it like {names[first]}"
        )
    return dict(sorted(features.items())), notices
