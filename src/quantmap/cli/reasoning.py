"""The commands that draw inferences and find stimuli."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from quantmap.ask.stimulus_types import StimulusType
from quantmap.cli.asking import question
from quantmap.cli.output import Output, out_options, print_json

if TYPE_CHECKING:
    from quantmap import Model


@question
@click.argument("conclusion", nargs=-1, required=True)
@click.option(
    "--given", multiple=True, metavar="SENTENCE...", help="Premises, each in quotes. Repeats."
)
def infer(
    model: "Model", conclusion: tuple[str, ...], given: tuple[str, ...], as_json: bool
) -> None:
    """Say whether the last sentence follows from the others, and how likely it is."""
    # Quoted sentences after one --given are premises too; bare words are one sentence.
    are_sentences = all(" " in part.strip() for part in conclusion)
    *further, last = conclusion if are_sentences else (" ".join(conclusion),)
    found = model.infer(last, [*given, *further])
    return print_json(found) if as_json else click.echo(repr(found))


@question
@click.option(
    "--type",
    "types",
    type=click.Choice(get_args(StimulusType), case_sensitive=False),
    multiple=True,
    help="Repeats.  [default: all]",
)
@click.option("--number", "-n", type=int, default=20, help="Of each type.")
@click.option("--kind", help="What the subjects are kinds of, such as animal.")
@click.option("--share", type=(float, float), default=(0, 1), metavar="LEAST MOST")
@click.option(
    "--distinctiveness",
    type=(float, float),
    default=(0, 1),
    metavar="LEAST MOST",
    help="1 less the feature's mean share in other kinds.",
)
@click.option("--match", is_flag=True, help="Sets of one of each type, matched on share.")
@click.option("--seed", type=int, default=0)
@out_options
def stimuli(model: "Model", out: Path | None, as_json: bool, force: bool, **options: Any) -> None:
    """List generic sentences by type, share and distinctiveness."""
    (output := Output(out, as_json, force)).check()
    output.write(model.stimuli(**options))


COMMANDS = [infer, stimuli]
