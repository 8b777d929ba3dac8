"""Printing tables and JSON."""

import json
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from quantmap.sheets.writing import as_tsv, write_table

if TYPE_CHECKING:
    import pandas as pd

PATH = click.Path(path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
encoding_option = click.option("--encoding", default="utf-8", help="Of TSV and CSV files.")


def print_json(value: Any, one_line: bool = False) -> None:
    def plain(item: Any) -> Any:
        if is_dataclass(item) and not isinstance(item, type):
            return asdict(item)
        raise TypeError(type(item))

    click.echo(json.dumps(value, default=plain, indent=None if one_line else 2, ensure_ascii=False))


def print_table(table: "pd.DataFrame", out: Path | None = None, as_json: bool = False) -> None:
    if out:
        write_table(table, out)
        click.echo(f"wrote {len(table):,} rows to {out}", err=True)
    if as_json:
        click.echo(table.to_json(orient="records", force_ascii=False))
    elif not out:
        click.echo(as_tsv(table), nl=False)
