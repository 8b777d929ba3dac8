"""The command that finds generics in running text."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from quantmap.ask.results import Occurrence
from quantmap.cli.asking import question
from quantmap.cli.output import PATH, Output, out_options, print_json

if TYPE_CHECKING:
    from quantmap import Model

PLACE = ("file", "line", "sentence", "concept", "feature", "negated", "stated")
ANSWER = ("quantifier", "share", "probabilities", "known", "acceptable", "sense", "source")


@question
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--encoding", default="utf-8")
@out_options
def generics(model: "Model", files: tuple[Path, ...], encoding: str, **options: Any) -> None:
    """Find and quantify the statements about kinds in prose, Markdown or CoNLL-U."""
    import pandas as pd

    from quantmap.ask.generics import FOUND
    from quantmap.quantifiers.scale import PROBABILITIES
    from quantmap.sheets.writing import as_tsv

    as_json, output, tally = options.pop("as_json"), Output(**options), Counter[str]()
    output.check(*files)
    columns = [*PLACE, *ANSWER[:2], *PROBABILITIES, *ANSWER[3:], "note"]
    kept, found = (
        [pd.DataFrame(columns=columns)],
        model.generics(*files, encoding=encoding, tally=tally),
    )
    header = as_tsv(kept[0])
    while records := list(map(_record, islice(found, 200))):
        for record in records if as_json else ():
            print_json(record, one_line=True)
        rows = [r | {f"p_{q}": p for q, p in (r["probabilities"] or {}).items()} for r in records]
        if output.out:
            kept.append(pd.DataFrame(rows, columns=columns))
        elif not as_json:
            click.echo(
                header + as_tsv(pd.DataFrame(rows, columns=columns)).partition("\n")[2], nl=False
            )
            header = ""
    if output.out:
        output.write(pd.concat(kept[1:] or kept))
    total, count = tally.total(), tally.pop(FOUND, 0)
    reasons = "".join(f"; {number:,} {why}" for why, number in tally.most_common())
    click.echo(f"{total:,} sentences: {count:,} about kinds{reasons}", err=True)


def _record(found: Occurrence) -> dict[str, Any]:
    record = {name: getattr(found, name) for name in PLACE}
    return (
        record | {name: getattr(found.answer, name, None) for name in ANSWER} | {"note": found.note}
    )


COMMANDS = [generics]
