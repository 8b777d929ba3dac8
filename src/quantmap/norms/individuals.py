"""Norms from a table of individuals and their properties: the share is |C ∩ F| / |C|.

The table is wide (a column of yes or no for each property) or long (a row for each property that
an individual has). A column named concept or kind says what each individual is. Without one,
every property is a concept too, as in set theory.
"""

from collections import defaultdict

from quantmap.core.errors import QuantmapError
from quantmap.language.names import normalise
from quantmap.sheets.sheet import CONCEPT, FEATURE, Row, Sheet

INDIVIDUAL = ("individual", "individuals")
MOST_PAIRS = 1_000_000
_TRUTH = dict.fromkeys(("1", "1.0", "yes", "y", "true", "x"), True)
_TRUTH |= dict.fromkeys(("0", "0.0", "no", "n", "false"), False)


def shares_of_individuals(
    header: Row, key: int, sheet: Sheet
) -> tuple[dict[tuple[str, str], float], list[str]]:
    """With any notice. An empty cell leaves that individual out of that property's share."""
    names, rows = header.names, list(sheet)
    kind = next((i for i, name in enumerate(names) if name in (*CONCEPT, "kind")), None)
    listed = next((i for i, name in enumerate(names) if name in FEATURE), None)
    others = [i for i, name in enumerate(names) if name and i not in (key, kind, listed)]
    if listed is not None and len(others) > 1:
        raise sheet.error(header, "a long table of individuals has at most one column of yes or no")

    typed = [normalise(row.cell(key)) for row in rows]
    kinds = [normalise(row.cell(kind)) if kind is not None else "" for row in rows]
    is_numbered, notices = all(map(str.isdecimal, typed)) and all(kinds), []
    first_kind = dict(zip(typed[::-1], kinds[::-1], strict=True))
    for who, own in zip(typed, kinds, strict=True):
        if own and first_kind[who] not in ("", own):
            how = "numbers start again for each kind" if is_numbered else "it is one individual"
            notices = [f"{who} is both {first_kind[who]} and {own}, taken to mean that {how}"]
            break
    if is_numbered:
        typed = [f"{own} {who}" for own, who in zip(kinds, typed, strict=True)]

    members: dict[str, set[str]] = defaultdict(set)
    said: dict[bool, dict[str, set[str]]] = {True: defaultdict(set), False: defaultdict(set)}
    for row, who in zip(rows, typed, strict=True):
        if not who:
            raise sheet.error(row, "the individual has no name")
        if kind is not None and row.cell(kind):
            members[normalise(row.cell(kind))].add(who)
        cells = [(names[i], row.cell(i)) for i in others]
        if listed is not None:
            cells = [(normalise(row.cell(listed)), row.cell(others[0]) if others else "yes")]
        for feature, cell in (pair for pair in cells if all(pair)):
            if (truth := _TRUTH.get(cell.lower())) is None:
                raise sheet.error(row, f"{cell!r} under {feature} is not yes, no, 1 or 0")
            if who in said[not truth][feature]:
                raise sheet.error(row, f"{who} is said both to have and to lack {feature}")
            said[truth][feature].add(who)

    everyone = set(typed)
    if kind is not None and (stray := everyone.difference(*members.values())):
        raise QuantmapError(f"{sheet.name}: {min(stray)} has no {names[kind]}")
    concepts = members if kind is not None else said[True]
    if len(concepts) * len(said[True]) > MOST_PAIRS:
        raise QuantmapError(f"{sheet.name} would give over the limit of {MOST_PAIRS:,} pairs")
    # A bare list of what holds is a complete world: whatever it does not say is false.
    is_complete = listed is not None and not others
    shares = {}
    for feature in sorted(said[True].keys() | said[False].keys()):
        have = said[True].get(feature, set())
        known = everyone if is_complete else have | said[False].get(feature, set())
        for concept, instances in concepts.items():
            if asked := len(instances & known):
                shares[concept, feature] = len(instances & have) / asked
    return shares, notices
