"""The paper's Tables 2 to 9, and the gold cosines of its section 6."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from quantmap.evaluation import measures
from quantmap.evaluation.results import NEIGHBOURS, Run
from quantmap.quantifiers import scoring
from quantmap.report import paper
from quantmap.report.context import (
    ABSENT,
    NOT_RUN,
    PEER,
    Report,
    Table,
    method_name,
    run_name,
    spread,
)
from quantmap.scale import QUANTIFIERS
from quantmap.vectors.space import unit_rows

BASELINES = ("feature_mode", "feature_mean", "nearest", "plsr_shuffled")
EXAMPLES = 14
REPRODUCED = "yes"


def paper_tables(report: Report) -> Iterator[Table]:
    yield from (_splits(report), correlations(report), _neighbours(report))
    yield from (_gold_features(report), _gold_cosines(report), _top_features(report))
    yield from (_distances(), _quantifiers(report), _confusion(report), _examples(report))


def _splits(report: Report) -> Table:
    rows = []
    for name, norms in report.results.experiments.items():
        train, test, pairs = (
            report.results.values(report.peer(name), measure)
            for measure in ("train_concepts", "test_concepts", "test_pairs")
        )
        row = {
            "norms": report.set_name(name),
            "train": int(train.iloc[0]),
            "test": int(test.iloc[0]),
        }
        row |= {
            "features": len(norms.features),
            "test pairs": spread(pairs, 0),
            "splits": len(pairs),
        }
        if report.about.compare_with_paper:
            row["paper"] = " / ".join(map(str, paper.TABLE_2.get(name, ()))) or ABSENT
        rows.append(row)
    note = "Splits hold out whole concepts. Their sizes are scaled to the concepts that every space covers."
    return Table("table-2-splits", "Table 2: training and test concepts", note, pd.DataFrame(rows))


def correlations(report: Report) -> Table:
    results, rows = report.results, []
    first, widest = results.first, results.widest
    tests = [(name, "spearman", report.set_name(name)) for name in results.experiments]
    if results.animals:
        tests += [
            (widest, "spearman_animals", "animals"),
            (widest, "spearman_others", "non-animals"),
        ]
        if first != widest:
            label = f"animals of {report.set_name(first)}"
            tests += [(name, "spearman_first_animals", label) for name in (first, widest)]
    for experiment, measure, label in tests:
        printed = paper.TABLE_3.get((experiment, measure), {})
        human = ABSENT
        if (experiment, measure) == (first, "spearman") or measure == "spearman_first_animals":
            human = report.cell(
                report.peer(experiment), measure.replace("spearman", "one_annotator")
            )
        for space in ["cooc"] * report.about.lacks_corpus + report.word_spaces:
            values = results.values(Run(experiment, space, PEER), measure)
            row = {"train": report.set_name(experiment), "test": label, "space": space}
            row["PLSR"] = spread(values) if space in report.word_spaces else NOT_RUN
            if report.about.compare_with_paper:
                row["paper"] = f"{printed[space]:.3f}" if space in printed else ABSENT
                row["reproduced"] = _verdict(values, printed.get(space))
            for method in BASELINES:
                row[method_name(method)] = report.cell(
                    report.run(experiment, space, method), measure
                )
            theirs = "human" in printed and report.about.compare_with_paper
            rows.append(
                row | {"annotators": human + (f" (paper {printed['human']})" if theirs else "")}
            )
    note = "Spearman over the annotated pairs of unseen concepts: mean ± standard deviation over splits."
    if report.about.compare_with_paper:
        note += " The paper's one split counts as reproduced within two standard deviations."
    if results.animals:
        marks = ", ".join(report.about.animal_features)
        note += (
            f" An animal ({len(results.animals)} concepts) has, most or all of it, one of: {marks}."
        )
    return Table(
        "table-3-correlations", "Table 3: correlation with the gold", note, pd.DataFrame(rows)
    )


def _verdict(values: pd.Series, printed: float | None) -> str:
    if printed is None or len(values) < 2:
        return ABSENT
    if abs(values.mean() - printed) <= 2 * values.std():
        return REPRODUCED
    return "no, lower" if values.mean() < printed else "no, higher"


def _neighbours(report: Report) -> Table:
    widest, rows = report.results.widest, []
    runs = [
        Run(widest, s, method) for s in report.word_spaces for method in (PEER, "plsr_shuffled")
    ]
    for among, label in (("all", "all concepts"), ("test", "test concepts")):
        for run in dict.fromkeys([*runs, report.model(widest)]):
            cells = {f"top {n}": report.cell(run, f"top_{n}_of_{among}") for n in NEIGHBOURS}
            rows.append({"candidates": label, "method": run_name(run)} | cells)
    if report.about.compare_with_paper:
        cells = {f"top {n}": f"{share:.2f}" for n, share in paper.TABLE_4.items()}
        rows.append({"candidates": "not stated", "method": "paper: PLSR, cooc"} | cells)
    note = (
        f"The share of {report.set_name(widest)}'s test concepts whose own gold vector is among "
        "the nearest to their prediction, by cosine."
    )
    return Table(
        "table-4-neighbours", "Table 4: gold vectors among the neighbours", note, pd.DataFrame(rows)
    )


def _side_by_side(columns: dict[str, list[str]]) -> pd.DataFrame:
    return pd.DataFrame(
        {name: pd.Series(cells, dtype=str) for name, cells in columns.items()}
    ).fillna("")


def _gold_features(report: Report) -> Table:
    norms = report.results.experiments[report.results.first]
    pair = [name for pair in report.about.example_pairs[:1] for name in pair]
    columns = {name: norms.about([name]).features for name in pair if name in norms.concepts}
    note = f"As annotated in {report.set_name(report.results.first)}."
    title = "Table 5: the gold features of two similar concepts"
    return Table("table-5-gold-features", title, note, _side_by_side(columns), has_gold_rows=True)


def _gold_cosines(report: Report) -> Table:
    results, rows = report.results, []
    norms = results.experiments[results.widest]
    mapped = results.of(results.concepts, report.peer(results.widest))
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
        rows.append(
            row | {"gold nearest the first's prediction": next(iter(nearest.mode()), ABSENT)}
        )
    note = (
        "Similar concepts are often far apart in the gold, as a feature may be listed for just one. "
        f"The prediction is that of {run_name(report.peer(results.widest))}, most often over splits."
    )
    return Table(
        "gold-cosines", "Section 6: cosines between gold vectors", note, pd.DataFrame(rows)
    )


def _top_features(report: Report) -> Table:
    results, columns = report.results, {}
    run, norms = report.peer(results.widest), results.experiments[results.widest]
    mapped = results.of(results.concepts, run).sort_values("number").drop_duplicates("concept")
    tops = mapped.set_index("concept")["top_features"]
    for concept in report.about.example_concepts or tops.index[:4]:
        gold = norms.about([concept]).features
        marked = [feature + "*" * (feature not in gold) for feature in tops.get(concept, [])]
        columns[concept] = marked or ["in no test set"]
    note = (
        f"By {run_name(run)}, from the first split to hold each out. * marks one not in its gold."
    )
    title = "Table 6: the most weighted predicted features"
    return Table("table-6-top-features", title, note, _side_by_side(columns), has_gold_rows=True)


def _by_quantifier(cells: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(cells, columns=[f"gold {quantifier}" for quantifier in QUANTIFIERS])
    return pd.concat([pd.Series(QUANTIFIERS, name="generated"), table], axis=1)


def _distances() -> Table:
    note = "As printed. A statement is true and scores 1 − d where d ≥ 0; otherwise it scores d."
    title = "Table 7: distances between quantifiers"
    return Table("table-7-distances", title, note, _by_quantifier(scoring.DISTANCES))


def _quantifiers(report: Report) -> Table:
    name = report.results.densest
    runs = [Run(name, space, PEER) for space in report.word_spaces]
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
    """The peer's test pairs, with the quantifiers that the paper's protocol gives them."""
    pairs = report.results.of(report.results.pairs, report.peer(report.results.densest))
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
        cells[place] = spread(pd.Series(matrices[:, *place]), 0) + printed
    run = report.peer(report.results.densest)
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
    note = f"A random sample of Table 8's pairs, from {report.set_name(report.results.densest)}."
    return Table("table-9-examples", "Table 9: examples", note, cells, has_gold_rows=True)
