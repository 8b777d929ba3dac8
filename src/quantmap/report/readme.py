"""README.md: the findings and the aggregate tables, for reading in a repository."""

import re

from tabulate import tabulate

from quantmap.report.context import Report, Table
from quantmap.report.findings import Opening
from quantmap.report.glossary import Definitions, Glossary


def render_readme(
    report: Report, opening: Opening, sections: dict[str, list[Table]], glossary: Glossary
) -> str:
    blocks = [f"# The {_plain(report.about.study)} study", *map(_plain, opening.introduction)]
    blocks += ["## The sets of norms", _defined(opening.sets), "## Findings"]
    blocks += [f"> {_plain(caveat)}" for caveat in opening.caveats]
    blocks += [_bullets(opening.findings), "## Terms", _defined(opening.terms)]
    for title, tables in sections.items():
        shown = [table for table in tables if not table.has_gold_rows]
        blocks += [f"## {title}"] * bool(shown)
        for table in shown:
            rows = [[_plain(cell) for cell in row] for row in table.cells.to_numpy()]
            grid = tabulate(rows, list(map(_plain, table.cells)), "github", disable_numparse=True)
            blocks += [
                f"### {_plain(table.title)}",
                _plain(table.note),
                re.sub(r"([ -])\1{3,}", r"\1", grid),
                _defined(glossary.of_table(table)),
            ]
    if report.notes:
        blocks += ["## Messages from the run", _bullets(report.notes)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _plain(text: object) -> str:
    return re.sub(r"([\\<|*`]|\](?=\())", r"\\\1", str(text))


def _bullets(texts: list[str]) -> str:
    return "\n".join(f"- {_plain(text)}" for text in texts)


def _defined(definitions: Definitions) -> str:
    return "\n".join(
        f"- {'; '.join(f'*{_plain(term)}*' for term in terms)}: {_plain(text)}"
        for terms, text in definitions
    )
