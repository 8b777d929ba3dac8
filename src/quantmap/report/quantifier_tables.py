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

EXAMPLES = 14


def quantifier_tables(report: Report) -> Iterator[Table]:
    yield from (_distances(), _quantifiers(report), _confusion(report), _examples(report))


def _by_quantifier(cells: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(cells, columns=[f"gold {quantifier}" for quantifier in QUANTIFIERS])
    return pd.concat([pd.Series(QUANTIFIERS, name="generated"), table], axis=1)


def _distances() -> Table:
    note = "As printed. A statement is true and scores 1 − d where d ≥ 0; otherwise it scores d."
    title = "Table 7: distances between quantifiers"
    return Table("table-7-distances", title, note, _by_quantifier(scoring.DISTANCES))


def _quantifiers(report: Report) -> Table:
    name = report.experiments.with_most_negatives
    runs = [Run(name, space, PAPER_METHOD) for space in report.word_spaces]
    runs += [report.model(name), report.baseline(name), report.baseline(name, "feature_best")]
    columns = {
        "P, paper's protocol": "p_paper_protocol",
        "true, paper's protocol": "true_paper_protocol",
    }
    columns |= {"P, own quantifiers": "p", "true, own quantifiers": "true"}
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
        f"On {report.set_name(name)}. The paper's protocol fits thresholds on four fifths of the test "
        "pairs and names the other fifth. A method's own quantifiers use training concepts alone."
    )
    return Table(
        "quantifiers", "Section 7: generated quantifiers", note, pd.DataFrame(rows).fillna(ABSENT)
    )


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
    note = f"Pairs a split: {run_name(run)}, on {report.set_name(run.experiment)}, by the paper's protocol."
    note += (
        " The paper's counts, in brackets, sum to 594 of its 648." * report.about.compare_with_paper
    )
    return Table(
        "table-8-confusion", "Table 8: confusion of quantifiers", note, _by_quantifier(cells)
    )


def _examples(report: Report) -> Table:
    pairs = generated_by_protocol(report)
    pairs, names = pairs.sample(min(EXAMPLES, len(pairs)), random_state=0), np.array(QUANTIFIERS)
    cells = pairs[["concept", "feature"]].assign(
        generated=names[pairs["quantifier"]], gold=names[pairs["gold_quantifier"]]
    )
    name = report.set_name(report.experiments.with_most_negatives)
    note = f"A random sample of Table 8's pairs, from {name}."
    return Table("table-9-examples", "Table 9: examples", note, cells, has_gold_rows=True)
