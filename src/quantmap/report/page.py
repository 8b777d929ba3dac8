"""index.html: one file, which works offline. Its template, style and script lie beside this."""

import base64
import json
from pathlib import Path
from typing import Any

import jinja2

from quantmap.language.inflection import concept_forms, predicate_forms
from quantmap.language.statements import statement
from quantmap.quantifiers.scale import QUANTIFIERS, SOME
from quantmap.report.context import Report, Table, run_name
from quantmap.report.figures import Drawing
from quantmap.report.findings import caveats, findings

FURTHER_STATEMENTS = 6
# Of annotated pairs in the explorer, and of rows in a table, so that the page stays quick.
MOST_PAIRS, MOST_ROWS = 30_000, 300


def render_page(report: Report, sections: dict[str, list[Table]], drawings: list[Drawing]) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    explorer, merged = _explorer(report), report.experiments.merged_name
    return environment.get_template("page.html").render(
        study=report.about.study,
        caveats=caveats(report),
        findings=findings(report),
        sections=sections,
        most_rows=MOST_ROWS,
        drawings=drawings,
        notes=report.notes,
        provenance=report.provenance,
        settings=json.dumps(report.provenance["settings"], indent=2, ensure_ascii=False),
        explorer=explorer,
        explored=run_name(report.model(merged)),
        norms=report.set_name(merged),
        unexplored=len(report.experiments[merged].concepts) - len(explorer),
        start=next((c for c in (*report.about.example_concepts, *explorer) if c in explorer), ""),
    )


def _explorer(report: Report) -> dict[str, list[list[Any]]]:
    """For each concept: statement, gold, predicted quantifier and share, from its first split."""
    results, run = report.results, report.model(report.experiments.merged_name)
    spellings = report.experiments.merged.spellings
    predicates = {feature: predicate_forms(spelling) for feature, spelling in spellings.items()}
    concepts = results.of(results.concepts, run).sort_values("number").drop_duplicates("concept")
    pairs = results.of(results.pairs, run).merge(concepts[["concept", "number"]])
    further, found, size = concepts.set_index("concept"), {}, 0
    for concept, own in pairs.groupby("concept"):
        if (size := size + len(own)) > MOST_PAIRS:
            break
        subject, rows = concept_forms(concept), []
        for pair in own.sort_values(
            ["exhaustive", "predicted"], ascending=[True, False]
        ).itertuples():
            # A baseline names no quantifier, so its rows are worded by the gold.
            said = pair.quantifier if pair.quantifier >= 0 else pair.gold_quantifier
            text = statement(said, subject, predicates[pair.feature])
            guess = QUANTIFIERS[pair.quantifier] if pair.quantifier >= 0 else ""
            rows.append([text, QUANTIFIERS[pair.gold_quantifier], guess, round(pair.predicted, 2)])
        tops = zip(*further.loc[concept, ["top_features", "top_quantifiers"]], strict=True)
        new = [(f, q) for f, q in tops if q >= SOME and f not in set(own["feature"])]
        rows += [
            [statement(q, subject, predicates[f]), None, QUANTIFIERS[q], None]
            for f, q in new[:FURTHER_STATEMENTS]
        ]
        found[concept] = rows
    return found
