"""What went in: the norms, how their concepts reached vectors, and the spaces' own quality."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from quantmap.language.lookup import EXACT, HEAD, MISSING, RARE
from quantmap.norms.norms import Remark
from quantmap.report.context import ABSENT, Report, Table
from quantmap.report.glossary import PAIR_TERMS

_LOOKUPS = {
    "by their own name": "Concepts whose own name has a vector.",
    "by a rule": "Concepts that take the vector of a related word, such as their singular.",
    RARE: "Concepts that occur too seldom in the corpus to have a vector.",
    MISSING: "Concepts for which the space has no word.",
    "sharing a vector": "Concepts that have the same vector as another, and so look alike to a method.",
    "how": "How the concepts found a vector, or why they found none.",
    "concepts": "An arrow leads to the word whose vector is used, where -n marks a noun. An equals "
    "sign joins concepts with the same vector.",
    "sense tag dropped": "The name without its sense in brackets has a vector.",
    "singular": "The name's singular has a vector.",
    HEAD: "The last part of the name has a vector.",
}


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
    terms = {
        "pairs": "How many pairs of a concept and a feature have a label.",
        "concepts": "How many kinds of thing the set has.",
        "features": "How many properties the set has.",
        "agreement": "The mean Spearman between two annotators.",
        "concepts left out": "How many of its concepts lack a vector in some space.",
        "pairs left out": "How many labelled pairs those concepts have.",
        ABSENT: "The set has no labels from several annotators to compare.",
    }
    return Table("norms", "The norms", note, pd.DataFrame(rows), terms)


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
    note = "How many of the study's concepts have a word vector in each space."
    return Table("coverage", "Coverage", note, pd.DataFrame(rows), _LOOKUPS)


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
    return Table(
        "lookups", "Concepts without a vector of their own name", "", table, _LOOKUPS, keys=2
    )


def _men(report: Report) -> Table:
    rows = []
    for space, found in report.men.items():
        row = {"space": space, "pairs covered": f"{found['covered']:,} of {found['pairs']:,}"}
        score, shuffled = "too few pairs", ABSENT
        if "spearman" in found:
            score = "{:.3f} [{:.3f}, {:.3f}]".format(found["spearman"], *found["interval"])
            shuffled = f"{found['shuffled']:.3f}"
        rows.append(row | {"Spearman [95% interval]": score, "shuffled vectors": shuffled})
    note = "How well the cosine between two words' vectors follows the ratings of MEN."
    terms = {
        "pairs covered": "The pairs of words that both have a vector.",
        "Spearman [95% interval]": "The rank correlation of cosines with ratings. Here the interval "
        "comes from drawing the pairs of words again.",
        "shuffled vectors": "The same correlation, with the vectors dealt out to words at random.",
        "too few pairs": "The space covers under half of the pairs, so it is not scored.",
        ABSENT: "The space is not scored.",
    }
    return Table("men", "The spaces on MEN", note, pd.DataFrame(rows), terms)


def _remarks(report: Report) -> Table:
    remarks = report.experiments.merged.remarks
    table = pd.DataFrame(remarks, columns=Remark._fields)
    terms = PAIR_TERMS | {
        "source": "The set of norms that was being read.",
        "what": "What was dropped, changed or decided. A pair that is listed twice is pooled: its labels "
        "are counted together. KIND labels a feature of the kind as a whole, such as is extinct.",
        "detail": "The labels or the new name, where there are any.",
    }
    title = "Every pair dropped, pooled or in conflict"
    return Table("remarks", title, "", table, terms, keys=0, has_gold_rows=True)
