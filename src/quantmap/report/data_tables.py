"""What went in: the norms, how their concepts reached vectors, and the spaces' own quality."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from quantmap.language.lookup import EXACT, MISSING, RARE
from quantmap.norms.norms import Remark
from quantmap.report.context import ABSENT, Report, Table


def data_tables(report: Report) -> Iterator[Table]:
    yield from (_norms(report), _coverage(report), _lookups(report), _men(report), _remarks(report))


def _norms(report: Report) -> Table:
    rows = []
    for name, norms in report.experiments.items():
        compared, agreement = norms.about(report.covered), norms.agreement()
        rows.append(
            {
                "norms": report.set_name(name),
                "pairs": len(norms),
                "concepts": len(norms.concepts),
                "features": len(norms.features),
                "agreement": ABSENT if agreement is None else f"{agreement:.3f}",
                "concepts left out": len(norms.concepts) - len(compared.concepts),
                "pairs left out": len(norms) - len(compared),
            }
        )
    note = "A concept is left out of every comparison if any space of words lacks it."
    return Table("norms", "The norms", note, pd.DataFrame(rows))


def _sharing(report: Report, space: str) -> list[list[str]]:
    groups: dict[int, list[str]] = {}
    for concept, found in report.matches[space].items():
        if found.row is not None:
            groups.setdefault(found.row, []).append(concept)
    return [group for group in groups.values() if len(group) > 1]


def _coverage(report: Report) -> Table:
    rows = []
    for space, matches in report.matches.items():
        rules = Counter(found.rule for found in matches.values())
        row = {"space": space, "by their own name": rules[EXACT]}
        row["by a rule"] = len(matches) - rules[EXACT] - rules[RARE] - rules[MISSING]
        row |= {RARE: rules[RARE], MISSING: rules[MISSING]}
        rows.append(row | {"sharing a vector": sum(map(len, _sharing(report, space)))})
    return Table("coverage", "Coverage", "Concepts with and without a vector.", pd.DataFrame(rows))


def _lookups(report: Report) -> Table:
    rows = []
    for space, matches in report.matches.items():
        for rule in sorted({found.rule for found in matches.values()} - {EXACT}):
            names = [
                concept if found.row is None else f"{concept} → {found.word}"
                for concept, found in matches.items()
                if found.rule == rule
            ]
            rows.append((space, rule, ", ".join(names)))
        if groups := _sharing(report, space):
            rows.append((space, "sharing a vector", ", ".join(map(" = ".join, groups))))
    table = pd.DataFrame(rows, columns=["space", "how", "concepts"])
    return Table("lookups", "Concepts without a vector of their own name", "", table)


def _men(report: Report) -> Table:
    rows = []
    for space, found in report.men.items():
        row = {"space": space, "pairs covered": f"{found['covered']:,} of {found['pairs']:,}"}
        score, shuffled = "too few pairs", ABSENT
        if "spearman" in found:
            score = "{:.3f} [{:.3f}, {:.3f}]".format(found["spearman"], *found["interval"])
            shuffled = f"{found['shuffled']:.3f}"
        rows.append(row | {"Spearman [95% interval]": score, "shuffled vectors": shuffled})
    note = "Cosines against people's ratings of relatedness (Bruni, Tran & Baroni 2014)."
    return Table("men", "The spaces on MEN", note, pd.DataFrame(rows))


def _remarks(report: Report) -> Table:
    remarks = report.experiments.merged.remarks
    table = pd.DataFrame(remarks, columns=Remark._fields)
    return Table(
        "remarks", "Every pair dropped, pooled or in conflict", "", table, has_gold_rows=True
    )
