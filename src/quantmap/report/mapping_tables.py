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
    listed,
    mean_and_sd,
    method_name,
    run_name,
)
from quantmap.report.rivals import best_baseline, no_vectors_cell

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
            "features": len(norms.main_features),
            "test pairs": mean_and_sd(pairs, 0),
            "splits": len(pairs),
        }
        if report.about.compare_with_paper:
            row["paper"] = " / ".join(map(str, paper.TABLE_2.get(name, ()))) or ABSENT
        rows.append(row)
    note = (
        "Each split holds out whole concepts. Where a space lacks some concepts, the training and test "
        "sets shrink in proportion."
    )
    terms = {
        "train": "How many concepts a split trains on.",
        "test": "How many concepts a split holds out.",
        "features": "How many features are predicted for each test concept.",
        "test pairs": "How many labelled pairs the test concepts have.",
        "splits": "How many splits were run.",
        "paper": "The paper's training concepts / test concepts / features / test pairs.",
        ABSENT: "The paper has no such set.",
    }
    title = "Table 2: training and test concepts"
    return Table("table-2-splits", title, note, pd.DataFrame(rows), terms)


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
            row["best with no vectors"] = no_vectors_cell(report, experiment, measure)
            theirs = "human" in printed and report.about.compare_with_paper
            rows.append(
                row | {"annotators": human + (f" (paper {printed['human']})" if theirs else "")}
            )
    note = "Each figure is Spearman over the labelled pairs of unseen concepts."
    title = "Table 3: correlation with the gold"
    terms = _correlation_terms(report)
    return Table("table-3-correlations", title, note, pd.DataFrame(rows), terms, keys=3)


def _correlation_terms(report: Report) -> dict[str, str]:
    first = report.set_name(report.experiments.first)
    seen_only = "The score of PLSR on only those features that a training concept has."
    if report.results.animals and len(report.experiments) > 1:
        seen_only += f" For the animals of {first}, it covers their pairs in every set trained on."
    seen_only += report.about.compare_with_paper * (
        " This reading of the paper was found after trying about 25, and does not fit the paper's "
        "counts of pairs, so it is only a hypothesis."
    )
    terms = {
        "train": "The set of norms that the method is trained on.",
        "test": "The unseen concepts that it is scored on.",
        "paper": "The figure that the paper prints for PLSR, from one split.",
        "reproduced": "Whether the PLSR column is within two standard deviations of the paper's "
        "figure, and if not, whether it is higher or lower.",
        SEEN_ONLY: seen_only,
        "within two deviations": "Whether the score on seen features is that close to the paper's.",
        "annotators": "Spearman between two annotators, on the same pairs.",
        ABSENT: "There is no such figure. Agreement between annotators is given for the first set "
        "alone, and only if it has several.",
    }
    if animals := report.results.animals:
        marks = listed(report.about.animal_features, "or")
        terms |= {
            "animals": f"The concepts that are labelled “most” or “all” on the feature {marks}. The "
            f"norms have {len(animals):,}.",
            "non-animals": "The concepts that are not animals.",
            f"animals of {first}": "The animals, scored on just the pairs that this set labels.",
        }
    return terms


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
        rivals = [best_baseline(report, merged, f"top_{n}_of_{among}") for n in NEIGHBOURS]
        for run in dict.fromkeys([*runs, *rivals, report.model(merged)]):
            cells = {f"top {n}": report.cell(run, f"top_{n}_of_{among}") for n in NEIGHBOURS}
            rows.append({"candidates": label, "method": run_name(run)} | cells)
    if report.about.compare_with_paper:
        cells = {f"top {n}": f"{share:.2f}" for n, share in paper.TABLE_4.items()}
        rows.append({"candidates": "not stated", "method": "paper: PLSR, cooc"} | cells)
    note = (
        f"Can a test concept of {report.set_name(merged)} be recognised from its predicted shares? The "
        "candidates are ranked by the cosine between their gold shares and that prediction. The rows "
        "include the best baseline for each column."
    )
    terms = {
        "candidates": "The concepts that are ranked: all of the set's, or only those held out.",
        "not stated": "The paper does not say which concepts it ranks.",
        "method": "The method that predicts the shares, and its space.",
        "paper: PLSR, cooc": "The figures that the paper prints.",
    }
    text = "The proportion of test concepts that come within that many places of the top."
    terms |= {f"top {n}": text for n in NEIGHBOURS}
    title = "Table 4: gold vectors among the neighbours"
    return Table("table-4-neighbours", title, note, pd.DataFrame(rows), terms, keys=2)
