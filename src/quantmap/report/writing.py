"""Writing a report's files."""

from itertools import chain
from pathlib import Path

from quantmap.files import storage
from quantmap.quantifiers.scale import with_quantifier_names
from quantmap.report.context import Report, Table
from quantmap.report.data_tables import data_tables
from quantmap.report.error_tables import error_tables
from quantmap.report.example_tables import example_tables
from quantmap.report.figures import draw_all
from quantmap.report.findings import all_scores, by_split, metrics, opening
from quantmap.report.glossary import Glossary
from quantmap.report.latex import as_latex
from quantmap.report.mapping_tables import mapping_tables
from quantmap.report.model_tables import model_tables
from quantmap.report.page import render_page
from quantmap.report.quantifier_tables import quantifier_tables
from quantmap.report.readme import render_readme
from quantmap.sheets.writing import write_table


def tables_by_section(report: Report) -> dict[str, list[Table]]:
    parts = {
        "The model": model_tables(report),
        "Where it fails": error_tables(report),
        "The paper's tables": chain(
            mapping_tables(report), example_tables(report), quantifier_tables(report)
        ),
        "The data": data_tables(report),
    }
    return {title: [t for t in tables if not t.cells.empty] for title, tables in parts.items()}


def write_report(report: Report, out: Path) -> None:
    """Tables with gold rows go to details/, which git ignores, and aggregates to tables/."""
    sections, glossary = tables_by_section(report), Glossary(report)
    for table in (table for tables in sections.values() for table in tables):
        path = out / table.path
        write_table(table.cells, path)
        path.with_suffix(".tex").write_text(
            as_latex(table, glossary.of_table(table)), encoding="utf-8"
        )
    write_table(all_scores(report), out / "tables" / "scores.tsv")
    write_table(by_split(report), out / "plots" / "splits.tsv")
    predictions = with_quantifier_names(report.results.pairs)
    write_table(predictions, out / "details" / "predictions.parquet")

    drawings = draw_all(report)
    (out / "figures").mkdir()
    for drawing in drawings:
        (out / "figures" / f"{drawing.name}.svg").write_bytes(drawing.svg)
        (out / "figures" / f"{drawing.name}.pdf").write_bytes(drawing.pdf)
    said = opening(report, glossary)
    page = render_page(report, said, sections, drawings, glossary)
    (out / "index.html").write_text(page, encoding="utf-8")
    (out / "README.md").write_text(
        render_readme(report, said, sections, glossary), encoding="utf-8"
    )
    storage.write_json(out / "settings.json", report.provenance)
    storage.write_json(out / "metrics.json", metrics(report))
