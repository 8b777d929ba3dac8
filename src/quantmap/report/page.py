"""index.html: one file, which works offline. Its template, style and scripts lie beside this."""

import base64
import json
import re
from pathlib import Path

import jinja2

from quantmap.report.context import Report, Table, run_name
from quantmap.report.explorer import explorer_data
from quantmap.report.figures import Drawing
from quantmap.report.findings import caveats
from quantmap.report.glossary import Glossary

MOST_ROWS, MOST_SORTABLE_ROWS = 300, 3000  # so that the page stays quick


def render_page(
    report: Report, findings: list[str], sections: dict[str, list[Table]], drawings: list[Drawing]
) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    environment.tests["figure"] = lambda cell: re.fullmatch(r"[-+–±\d.,%()\[\] /]*", str(cell))
    explorer, merged = explorer_data(report), report.experiments.merged_name
    shown = dict.fromkeys(row[0] for row in explorer["rows"])
    return environment.get_template("page.html").render(
        study=report.about.study,
        caveats=caveats(report),
        findings=findings,
        glossary=Glossary(),
        sections=sections,
        most_rows=(MOST_ROWS, MOST_SORTABLE_ROWS),
        drawings=drawings,
        notes=report.notes,
        provenance=report.provenance,
        settings=json.dumps(report.provenance["settings"], indent=2, ensure_ascii=False),
        explorer=explorer,
        shown=shown,
        explored=run_name(report.model(merged)),
        norms=report.set_name(merged),
        start=next((c for c in (*report.about.example_concepts, *shown) if c in shown), ""),
    )
