"""Printing tables and JSON, and writing them to `--out`."""

import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    import pandas as pd

PATH = click.Path(path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
encoding_option = click.option("--encoding", default="utf-8", help="Of TSV and CSV files.")
force_option = click.option(
    "--force", is_flag=True, help="Let --out replace what is not an earlier result."
)
INPUTS = "quantmap.inputs"  # in click's context: the files that opening the model read


def out_options(function: Callable[..., None]) -> Callable[..., None]:
    help = "A .tsv, .csv, .xlsx, .parquet or .json file to write."
    return click.option("--out", type=PATH, help=help)(force_option(function))


@dataclass(frozen=True)
class Output:
    out: Path | None = None
    as_json: bool = False
    force: bool = False

    def check(self, is_earlier_result: Callable[[Path], bool], *inputs: object) -> None:
        from quantmap.files.outputs import check_file
        from quantmap.sheets.writing import check_suffix

        if self.out:
            check_suffix(self.out)
            read = click.get_current_context().meta.get(INPUTS, ())
            check_file(self.out, is_earlier_result, [*inputs, *read], self.force)

    def write(self, table: "pd.DataFrame") -> None:
        from quantmap.sheets.writing import as_json, as_tsv, write_table

        if self.out:
            write_table(table, self.out)
            click.echo(f"wrote {len(table):,} rows to {self.out}", err=True)
        if self.as_json:
            click.echo(as_json(table))
        elif not self.out:
            click.echo(as_tsv(table), nl=False)

    def write_grid(self, grid: "pd.DataFrame") -> None:
        """A grid cannot be told from a user's own, so it replaces only the same numbers."""
        from quantmap.files.outputs import not_ours
        from quantmap.sheets.writing import holds_table

        is_filled = self.out and self.out.exists() and self.out.stat().st_size
        if self.out and is_filled and not self.force and not holds_table(self.out, grid):
            raise not_ours(self.out)
        self.write(grid)


def has_columns(names: Collection[str], without: str = "") -> Callable[[Path], bool]:
    def test(path: Path) -> bool:
        from quantmap.sheets.writing import read_written

        found = set(read_written(path, rows=1))
        return found >= set(names) and without not in found

    return test


def print_json(value: Any, one_line: bool = False) -> None:
    def plain(item: Any) -> Any:
        if is_dataclass(item) and not isinstance(item, type):
            return vars(item)
        raise TypeError(type(item))

    click.echo(json.dumps(value, default=plain, indent=None if one_line else 2, ensure_ascii=False))


def print_notes(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        click.echo(f"note: {note}", err=True)
