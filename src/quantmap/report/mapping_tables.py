"""The paper's Tables 2 to 4: how near the mapped vectors come to the gold."""

from collections.abc import Iterator

import pandas as pd

from quantmap.evaluation.results import NEIGHBOURS
from quantmap.evaluation.runs import Run
from quantmap.report import paper
from quantmap.report.context import (
    ABSENT,
    NOT_RUN,
    PAPER_METHOD,
    Report,
    Table,
    mean_and_sd,
    method_name,
    run_name,
)

BASELINES = ("feature_mode", "feature_mean", "nearest", "plsr_shuffled", "plsr_imputed")
REPRODUCED, SEEN_ONLY = "yes", "PLSR, seen features only"


def mapping_tables(report: Report) -> Iterator[Table]:
    yield from (_splits(report), correlations(report), _neighbours(report))


def _splits(report: Report) -> Table:
    rows = []
    for name, norms in report.experiments.items():
        train, test, pairs = (
            report.results.values(report.plsr(name), measure)
            for measure in ("train_concepts", "test_concepts", "test_pairs")
        )
        row = {
            "norms": report.set_name(name),
            "train": int(train.iloc[0]),
            "test": int(test.iloc[0]),
        }
        row |= {
            "features": len(norms.features),
            "test pairs": mean_and_sd(pairs, 0),
            "splits": len(pairs),
        }
        if report.about.compare_with_paper:
            row["paper"] = " / ".join(map(str, paper.TABLE_2.get(name, ()))) or ABSENT
        rows.append(row)
    note = "Splits hold out whole concepts. Their sizes are scaled to the concepts that every space covers."
    return Table("table-2-splits", "Table 2: training and test concepts", note, pd.DataFrame(rows))


def correlations(report: Report) -> Table:
    results, rows = report.results, []
    first, merged = report.experiments.first, report.experiments.merged_name
    tests = [(name, "spearman", report.set_name(name)) for name in report.experiments]
    if results.animals:
        tests += [
            (merged, "spearman_animals", "animals"),
            (merged, "spearman_others", "non-animals"),
        ]
        if first != merged:
            label = f"animals of {report.set_name(first)}"
            tests += [(name, "spearman_first_animals", label) for name in (first, merged)]
    for experiment, measure, label in tests:
        printed = paper.TABLE_3.get((experiment, measure), {})
        human = ABSENT
        if (experiment, measure) == (first, "spearman") or measure == "spearman_first_animals":
            human = report.cell(
                report.plsr(experiment), measure.replace("spearman", "one_annotator")
            )
        for space in ["cooc"] * report.about.lacks_corpus + report.word_spaces:
            values = results.values(Run(experiment, space, PAPER_METHOD), measure)
            row = {"train": report.set_name(experiment), "test": label, "space": space}
            row["PLSR"] = mean_and_sd(values) if space in report.word_spaces else NOT_RUN
            if report.about.compare_with_paper:
                row["paper"] = f"{printed[space]:.3f}" if space in printed else ABSENT
                row["reproduced"] = _verdict(values, printed.get(space))
            if report.about.also_seen_features_only:
                seen = results.values(Run(experiment, space, PAPER_METHOD), f"{measure}_seen")
                row[SEEN_ONLY] = mean_and_sd(seen)
                if report.about.compare_with_paper:
                    row["within two deviations"] = _verdict(seen, printed.get(space))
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
    if report.about.also_seen_features_only:
        note += (
            " The second PLSR column leaves out features that no training concept has, and for the"
            " first set's animals it scores their pairs in every set that it trained on."
        )
        note += report.about.compare_with_paper * (
            " That reading of the paper was found after trying about 25, and does not fit the"
            " paper's counts of pairs, so it is a hypothesis."
        )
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
    merged, rows = report.experiments.merged_name, []
    runs = [
        Run(merged, s, method)
        for s in report.word_spaces
        for method in (PAPER_METHOD, "plsr_shuffled")
    ]
    for among, label in (("all", "all concepts"), ("test", "test concepts")):
        for run in dict.fromkeys([*runs, report.model(merged)]):
            cells = {f"top {n}": report.cell(run, f"top_{n}_of_{among}") for n in NEIGHBOURS}
            rows.append({"candidates": label, "method": run_name(run)} | cells)
    if report.about.compare_with_paper:
        cells = {f"top {n}": f"{share:.2f}" for n, share in paper.TABLE_4.items()}
        rows.append({"candidates": "not stated", "method": "paper: PLSR, cooc"} | cells)
    note = (
        f"The share of {report.set_name(merged)}'s test concepts whose own gold vector is among "
        "the nearest to their prediction, by cosine."
    )
    return Table(
        "table-4-neighbours", "Table 4: gold vectors among the neighbours", note, pd.DataFrame(rows)
    )
