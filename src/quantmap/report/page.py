"""index.html: one file, which works offline. Its template, style and scripts lie beside this."""

import base64
import json
import re
from pathlib import Path

import jinja2
import pandas as pd

from quantmap.quantifiers.scale import QUANTIFIERS
from quantmap.report.context import ABSENT, Report, Table, run_name
from quantmap.report.explorer import explorer_data
from quantmap.report.figures import Drawing
from quantmap.report.findings import Opening
from quantmap.report.glossary import Glossary

MOST_ROWS, MOST_SORTABLE_ROWS = 300, 3000  # so that the page stays quick
_STATEMENT_TERMS = {
    "statement": "The pair as a sentence, with the predicted quantifier where there is one.",
    "gold": "A row in italics has none: it is one of the concept's highest predictions.",
    "predicted": "The quantifier that the method names. ≠ marks one that differs from the gold.",
    "share": "This is the method's prediction.",
    ABSENT: "The norms have no label for this pair.",
}
_INPUT_TERMS = {
    "input": "A file that the study read. A star stands for all the files of a large folder.",
    "SHA-256": "A checksum of its contents, which changes if they do.",
}


def render_page(
    report: Report,
    opening: Opening,
    sections: dict[str, list[Table]],
    drawings: list[Drawing],
    glossary: Glossary,
) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    environment.tests["figure"] = lambda cell: re.fullmatch(r"[-+–±\d.,%()\[\] /]*", str(cell))
    explorer, merged = explorer_data(report), report.experiments.merged_name
    shown = dict.fromkeys(row[0] for row in explorer["rows"])
    note = (
        f"Predictions ({run_name(report.model(merged))}) for {len(shown):,} concepts of "
        f"{report.set_name(merged)}, each from the first split that held it out."
    )
    # The script fills in the rows, any of which may have the mark.
    blank = pd.DataFrame(ABSENT, [0], ["statement", "gold", "predicted", "share"])
    checksums = pd.DataFrame(report.provenance["sha256"].items(), columns=list(_INPUT_TERMS))
    return environment.get_template("page.html").render(
        study=report.about.study,
        opening=opening,
        glossary=glossary,
        statements=Table("statements", "Statements", note, blank, _STATEMENT_TERMS),
        inputs=Table("inputs", "Inputs", "", checksums, _INPUT_TERMS, has_gold_rows=True),
        sections=sections,
        most_rows=(MOST_ROWS, MOST_SORTABLE_ROWS),
        drawings=drawings,
        notes=report.notes,
        provenance=report.provenance,
        settings=json.dumps(report.provenance["settings"], indent=2, ensure_ascii=False),
        explorer=explorer | {"scale": QUANTIFIERS},
        shown=shown,
        start=next((c for c in (*report.about.example_concepts, *shown) if c in shown), ""),
    )
