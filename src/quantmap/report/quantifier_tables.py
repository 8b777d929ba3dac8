"""The paper's Tables 7 to 9, and its section 7: how good the generated quantifiers are."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from quantmap.evaluation import measures
from quantmap.evaluation.runs import Run
from quantmap.quantifiers import scoring
from quantmap.quantifiers.scale import QUANTIFIERS
from quantmap.report import paper
from quantmap.report.context import (
    ABSENT,
    PAPER_METHOD,
    Report,
    Table,
    mean_and_sd,
    run_name,
)
from quantmap.report.glossary import PAIR_TERMS
from quantmap.report.rivals import best_baseline, best_without_vectors

EXAMPLES = 14


def quantifier_tables(report: Report) -> Iterator[Table]:
    yield from (_distances(), _quantifiers(report), _confusion(report), _examples(report))


def _by_quantifier(cells: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(cells, columns=[f"gold {quantifier}" for quantifier in QUANTIFIERS])
    return pd.concat([pd.Series(QUANTIFIERS, name="generated"), table], axis=1)


def _quantifier_terms(cell: str) -> dict[str, str]:
    text = f"The quantifier in the norms. {cell}"
    terms = {f"gold {quantifier}": text for quantifier in QUANTIFIERS}
    return terms | {"generated": "The quantifier that a method names."}


def _distances() -> Table:
    note = (
        "The distances behind the score P, as the paper prints them. Where the distance d is 0 or more, "
        "the statement is true and scores 1 − d. Where it is negative, the statement is false and scores d."
    )
    title = "Table 7: distances between quantifiers"
    terms = _quantifier_terms("A cell is its distance from the generated one.")
    return Table("table-7-distances", title, note, _by_quantifier(scoring.DISTANCES), terms)


def _quantifiers(report: Report) -> Table:
    name = report.experiments.with_most_negatives
    runs = [Run(name, space, PAPER_METHOD) for space in report.word_spaces]
    runs += [report.model(name), report.baseline(name)]
    columns = {
        "P, paper's protocol": "p_paper_protocol",
        "true, paper's protocol": "true_paper_protocol",
    }
    columns |= {"P, own quantifiers": "p", "true, own quantifiers": "true"}
    for choose in (best_without_vectors, best_baseline):
        runs += [choose(report, name, measure) for measure in columns.values()]
    rows = [
        {"method": run_name(run)} | {label: report.cell(run, key) for label, key in columns.items()}
        for run in dict.fromkeys(runs)
    ]
    if report.about.compare_with_paper:
        recomputed = scoring.precision(paper.TABLE_8), scoring.true_share(paper.TABLE_8)
        for label, values in (("its text", (paper.P, paper.TRUE)), ("its Table 8", recomputed)):
            cells = dict(zip(columns, (f"{value:.3f}" for value in values), strict=False))
            rows.append({"method": f"paper, from {label}"} | cells)
    note = (
        f"How good the quantifiers are on unseen concepts of {report.set_name(name)}. The rows include "
        "the best baseline for each column, and the best with no vectors."
    )
    meanings = {
        "P": "The mean P, with quantifiers named in this way.",
        "true": "How often the gold entails the statement, as “all” entails “some”.",
    }
    terms = {label: meanings[label.partition(",")[0]] for label in columns} | {
        "method": "The method that predicts the shares, and its space.",
        "paper, from its text": "The figures that the paper states.",
        "paper, from its Table 8": "The same figures, worked out from the paper's table of counts.",
        ABSENT: "This method names no quantifiers of its own.",
    }
    table = pd.DataFrame(rows).fillna(ABSENT)
    return Table("quantifiers", "Section 7: generated quantifiers", note, table, terms)


def generated_by_protocol(report: Report) -> pd.DataFrame:
    """PLSR's test pairs, with the quantifiers that the paper's protocol gives them."""
    pairs = report.results.of(
        report.results.pairs, report.plsr(report.experiments.with_most_negatives)
    )
    splits = pairs.groupby("number")
    return pd.concat(
        part.assign(quantifier=measures.by_paper_protocol(part, n)) for n, part in splits
    )


def _confusion(report: Report) -> Table:
    splits = generated_by_protocol(report).groupby("number")
    matrices = np.array(
        [scoring.confusion(s["quantifier"], s["gold_quantifier"]) for _, s in splits]
    )
    cells = np.empty(scoring.SCORES.shape, object)
    for place in np.ndindex(cells.shape):
        printed = f" ({paper.TABLE_8[place]})" * report.about.compare_with_paper
        cells[place] = mean_and_sd(pd.Series(matrices[:, *place]), 0) + printed
    run = report.plsr(report.experiments.with_most_negatives)
    note = (
        f"Which quantifiers are generated for unseen concepts of {report.set_name(run.experiment)}. The "
        f"method is PLSR with the space “{run.space}”, under the paper's protocol."
    )
    note += report.about.compare_with_paper * (
        " The paper's own counts are in brackets. They sum to 594, though it has 648 test pairs."
    )
    title = "Table 8: confusion of quantifiers"
    terms = _quantifier_terms("A cell counts a split's test pairs with both quantifiers.")
    return Table("table-8-confusion", title, note, _by_quantifier(cells), terms)


def _examples(report: Report) -> Table:
    pairs = generated_by_protocol(report)
    pairs, names = pairs.sample(min(EXAMPLES, len(pairs)), random_state=0), np.array(QUANTIFIERS)
    cells = pairs[["concept", "feature"]].assign(
        generated=names[pairs["quantifier"]], gold=names[pairs["gold_quantifier"]]
    )
    name = report.set_name(report.experiments.with_most_negatives)
    note = f"A random sample of Table 8's pairs, from {name}."
    terms = PAIR_TERMS | {"generated": "The quantifier that PLSR names, by the paper's protocol."}
    return Table("table-9-examples", "Table 9: examples", note, cells, terms, 2, has_gold_rows=True)
