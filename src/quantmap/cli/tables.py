"""Commands that fill in tables."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from quantmap.cli.asking import context_option, question
from quantmap.cli.output import PATH, Output, encoding_option, out_options, print_notes

if TYPE_CHECKING:
    from quantmap import Model

relevant_option = click.option(
    "--given-relevant", is_flag=True, help="How many have it, taking the feature to be relevant."
)
WIDE = "Shares alone, a row a concept and a column a feature."


@question
@click.argument("pairs", type=PATH)
@relevant_option
@click.option("--wide/--long", default=None, help=f"{WIDE}  [default: as PAIRS is]")
@click.option("--prefer-labels", is_flag=True, help="Give the norms' label where there is one.")
@context_option
@click.option("--sheet", help="Of a workbook that has several.")
@encoding_option
@out_options
def predict(
    model: "Model",
    pairs: Path,
    given_relevant: bool,
    wide: bool | None,
    prefer_labels: bool,
    context: str | None,
    sheet: str | None,
    encoding: str,
    **options: Any,
) -> None:
    """Predict a share and a quantifier for each pair in a sheet, or each cell of an empty grid."""
    from quantmap.ask.tables import as_grid
    from quantmap.sheets.questions import read_questions

    asked, output = read_questions(pairs, encoding, sheet), Output(**options)
    wide = asked.grid is not None and not output.as_json if wide is None else wide
    output.check(pairs)
    table = model.predict(asked.pairs, given_relevant, prefer_labels, context)
    blank = table["note"][table["quantifier"] == ""]
    output.write(as_grid(table, asked.grid) if wide else table)
    if len(blank):
        print_notes(
            [f"{len(blank):,} of {len(table):,} pairs are left blank (first: {blank.iloc[0]})"]
        )
    if wide and (guesses := int((~table["known"]).sum()) - len(blank)):
        print_notes([f"{guesses:,} of {len(table):,} shares are only guesses; --long says which"])
    if wide and asked.grid is None and (repeats := table.duplicated(["concept", "feature"]).sum()):
        print_notes([f"{repeats:,} rows repeat a pair, and the grid has only its first"])


@question
@click.option("--number", "-n", type=click.IntRange(1, 10_000), default=100, help="Of pairs.")
@click.option("--feature", help="Choose the concepts that would teach this feature.")
@click.option("--concept", help="Choose the features that would teach this word.")
@out_options
def suggest(
    model: "Model", number: int, feature: str | None, concept: str | None, **options: Any
) -> None:
    """Write the pairs most worth annotating to a sheet, which is norms once it is filled in."""
    (output := Output(**options)).check()
    output.write(model.suggest(number, feature, concept))


@question
@relevant_option
@click.option("--wide", is_flag=True, help=WIDE)
@out_options
def complete(model: "Model", given_relevant: bool, wide: bool, **options: Any) -> None:
    """Fill in the concept x feature matrix, with annotated cells kept and marked."""
    from quantmap.ask.tables import as_grid

    (output := Output(**options)).check()
    table = model.complete(given_relevant)
    output.write(as_grid(table) if wide else table)


COMMANDS = [predict, suggest, complete]
