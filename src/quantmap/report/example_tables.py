"""The paper's Tables 5 and 6, and the gold cosines of its section 6: single concepts, close up."""

from collections.abc import Iterator

import pandas as pd

from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import NO, QUANTIFIERS
from quantmap.report import paper
from quantmap.report.context import (
    ABSENT,
    Report,
    Table,
)
from quantmap.vectors.space import unit_rows


def example_tables(report: Report) -> Iterator[Table]:
    yield from (_gold_features(report), _gold_cosines(report), _top_features(report))


def _side_by_side(columns: dict[str, list[str]]) -> pd.DataFrame:
    return pd.DataFrame(
        {name: pd.Series(cells, dtype=str) for name, cells in columns.items()}
    ).fillna("")


def _gold_features(report: Report) -> Table:
    """From the first set of norms that has both concepts, or else from all the sets together."""
    pair = [name for pair in report.about.example_pairs[:1] for name in pair]
    experiments = report.experiments
    having = (name for name in experiments if set(pair) <= set(experiments[name].concepts))
    chosen = next(having, experiments.merged_name)
    columns = {}
    for concept in pair:
        labels = _labels(experiments[chosen], concept)
        true = [f"{f} ({QUANTIFIERS[q]})" for f, q in labels.items() if q != NO]
        columns[concept] = true or ["(none)" if labels else "(not in the norms)"]
    note = f"Every feature that has a label other than “no” in {report.set_name(chosen)}."
    title = "Table 5: the gold features of two similar concepts"
    terms = dict.fromkeys(columns, "A concept. Its column lists its features, each with its label.")
    table = _side_by_side(columns)
    return Table("table-5-gold-features", title, note, table, terms, 0, has_gold_rows=True)


def _labels(norms: Norms, concept: str) -> dict[str, int]:
    own = norms.about([concept])
    return dict(zip(own.pairs["feature"], own.quantifiers, strict=True))


def _gold_cosines(report: Report) -> Table:
    results, rows = report.results, []
    run, norms = report.plsr(report.experiments.merged_name), report.experiments.merged
    mapped = results.of(results.concepts, run)
    for pair in report.about.example_pairs:
        first, second = unit_rows(norms.matrix(pair, norms.features))
        nearest = mapped["nearest"][mapped["concept"] == pair[0]]
        row = {"concepts": " – ".join(pair)}
        row["gold cosine"] = (
            f"{first @ second:.2f}" if set(pair) <= set(norms.concepts) else "not in the norms"
        )
        if report.about.compare_with_paper:
            row["paper"] = (
                f"{paper.GOLD_COSINES[pair]:.2f}" if pair in paper.GOLD_COSINES else ABSENT
            )
        rows.append(row | {"nearest to the prediction": next(iter(nearest.mode()), ABSENT)})
    note = (
        "Similar concepts are often far apart in the gold, as a feature may be listed for only one."
    )
    terms = {
        "concepts": "Two concepts that are alike in meaning.",
        "gold cosine": "The cosine between their gold shares, over all features.",
        "paper": "The cosine that the paper prints.",
        "nearest to the prediction": "The concept whose gold shares are most often nearest to those "
        f"that PLSR predicts for the first of the two, with the space “{run.space}”.",
        ABSENT: "No split held the first concept out"
        + ", or the paper prints no figure" * report.about.compare_with_paper
        + ".",
    }
    title = "Section 6: cosines between gold vectors"
    return Table("gold-cosines", title, note, pd.DataFrame(rows), terms)


def _top_features(report: Report) -> Table:
    results, columns = report.results, {}
    run, norms = report.plsr(report.experiments.merged_name), report.experiments.merged
    mapped = results.of(results.concepts, run).sort_values("number").drop_duplicates("concept")
    tops = mapped.set_index("concept")["top_features"]
    for concept in report.about.example_concepts or tops.index[:4]:
        gold = _labels(norms, concept)
        marked = [
            feature + ("*" if feature not in gold else " (wrong)" * bool(gold[feature] == NO))
            for feature in tops.get(concept, [])
        ]
        columns[concept] = marked or ["(never held out)" if gold else "(not in the norms)"]
    note = (
        f"The predictions of PLSR with the space “{run.space}”, from the first split that held each concept "
        "out. “(wrong)” marks a feature that the gold labels “no”. "
        "A star (*) marks one with no label for this concept, which may still be true."
    )
    title = "Table 6: the most weighted predicted features"
    terms = dict.fromkeys(columns, "A concept. Its column lists its highest predictions, in order.")
    table = _side_by_side(columns)
    return Table("table-6-top-features", title, note, table, terms, 0, has_gold_rows=True)
