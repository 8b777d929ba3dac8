"""Printing tables and JSON, and writing them to `--out`."""

import json
from collections.abc import Callable, Iterable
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
    "--force", is_flag=True, help="Let --out replace what is not an unchanged result."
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

    def check(self, *inputs: object) -> None:
        from quantmap.files.outputs import check_file
        from quantmap.sheets.writing import check_suffix

        if self.out:
            check_suffix(self.out)
            context = click.get_current_context()
            read = [*inputs, *context.meta.get(INPUTS, ())]
            check_file(self.out, str(context.command.name), read, self.force)

    def write(self, table: "pd.DataFrame") -> None:
        from quantmap.sheets.writing import as_json, as_tsv, write_table

        if self.out:
            self.save(lambda out: write_table(table, out))
            click.echo(f"wrote {len(table):,} rows to {self.out}", err=True)
        if self.as_json:
            click.echo(as_json(table))
        elif not self.out:
            click.echo(as_tsv(table), nl=False)

    def save(self, write: Callable[[Path], None]) -> None:
        from quantmap.files.cache import remember_result

        assert self.out
        self.check()  # again, as the file may have been edited during the work
        write(self.out)
        remember_result(self.out, str(click.get_current_context().command.name))


def print_json(value: Any, one_line: bool = False) -> None:
    def plain(item: Any) -> Any:
        if is_dataclass(item) and not isinstance(item, type):
            return vars(item)
        raise TypeError(type(item))

    click.echo(json.dumps(value, default=plain, indent=None if one_line else 2, ensure_ascii=False))


def print_notes(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        click.echo(f"note: {note}", err=True)
