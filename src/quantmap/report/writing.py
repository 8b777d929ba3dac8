"""Writing a report's files."""

import re
from itertools import chain
from pathlib import Path

from tabulate import tabulate

from quantmap.files import storage
from quantmap.quantifiers.scale import with_quantifier_names
from quantmap.report.context import Report, Table
from quantmap.report.data_tables import data_tables
from quantmap.report.error_tables import error_tables
from quantmap.report.example_tables import example_tables
from quantmap.report.figures import draw_all
from quantmap.report.findings import all_scores, by_split, caveats, findings, metrics
from quantmap.report.glossary import Glossary
from quantmap.report.mapping_tables import mapping_tables
from quantmap.report.model_tables import model_tables
from quantmap.report.page import render_page
from quantmap.report.quantifier_tables import quantifier_tables
from quantmap.sheets.writing import write_table

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"}
_LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"±": r"$\pm$", "→": r"$\to$", "<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "*": "{*}"}
_LATEX |= {"–": "--", "“": "``", "”": "''"}


def write_report(report: Report, out: Path) -> None:
    """Tables with gold rows go to details/, which git ignores, and aggregates to tables/."""
    parts = {
        "The model": model_tables(report),
        "Where it fails": error_tables(report),
        "The paper's tables": chain(
            mapping_tables(report), example_tables(report), quantifier_tables(report)
        ),
        "The data": data_tables(report),
    }
    sections = {title: [t for t in tables if not t.cells.empty] for title, tables in parts.items()}
    for table in (table for tables in sections.values() for table in tables):
        path = out / table.path
        write_table(table.cells, path)
        path.with_suffix(".tex").write_text(_latex(table), encoding="utf-8")
    write_table(all_scores(report), out / "tables" / "scores.tsv")
    write_table(by_split(report), out / "plots" / "splits.tsv")
    predictions = with_quantifier_names(report.results.pairs)
    write_table(predictions, out / "details" / "predictions.parquet")

    drawings = draw_all(report)
    (out / "figures").mkdir()
    for drawing in drawings:
        (out / "figures" / f"{drawing.name}.svg").write_bytes(drawing.svg)
        (out / "figures" / f"{drawing.name}.pdf").write_bytes(drawing.pdf)
    said = findings(report)
    (out / "index.html").write_text(render_page(report, said, sections, drawings), encoding="utf-8")
    (out / "README.md").write_text(_markdown(report, said, sections), encoding="utf-8")
    storage.write_json(out / "settings.json", report.provenance)
    storage.write_json(out / "metrics.json", metrics(report))


def _latex(table: Table) -> str:
    """A tabular that needs only the booktabs package."""
    header, *rows = (
        " & ".join(str(cell).translate(str.maketrans(_LATEX)) for cell in row) + r" \\"
        for row in (table.cells.columns, *table.cells.to_numpy())
    )
    opening = [
        f"% {table.title}",
        rf"\begin{{tabular}}{{{'l' * table.cells.shape[1]}}}",
        r"\toprule",
    ]
    return "\n".join([*opening, header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", ""])


def _markdown(report: Report, said: list[str], sections: dict[str, list[Table]]) -> str:
    """The findings and aggregate tables, for reading in a repository."""

    def plain(text: object) -> str:
        return re.sub(r"([\\<|*`]|\](?=\())", r"\\\1", str(text))

    def define(*parts: str | Table) -> str:
        return "\n".join(
            f"- *{term}*: {plain(text)}" for term, text in glossary.new_in(*parts).items()
        )

    glossary = Glossary()
    blocks = [f"# The {report.about.study} study", *(f"> {plain(c)}" for c in caveats(report))]
    blocks.append("\n".join(f"- {plain(finding)}" for finding in said))
    blocks += ["## Terms", define("the paper", *said, *caveats(report))]
    for title, tables in sections.items():
        shown = [table for table in tables if not table.has_gold_rows]
        blocks += [f"## {title}"] * bool(shown)
        for table in shown:
            rows = [[plain(cell) for cell in row] for row in table.cells.to_numpy()]
            grid = tabulate(rows, list(map(plain, table.cells)), "github", disable_numparse=True)
            blocks += [
                f"### {table.title}",
                plain(table.note),
                define(table),
                re.sub(r"([ -])\1{3,}", r"\1", grid),
            ]
    blocks.append("\n".join(f"- {plain(note)}" for note in report.notes))
    return "\n\n".join(filter(None, blocks)) + "\n"
