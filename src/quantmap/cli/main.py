"""The `quantmap` command."""

import logging
import os
import sys
from typing import Any

import click

from quantmap.cli import asking, building, generics, labelling, reasoning, scoring, tables
from quantmap.core.collecting import spare_the_collector
from quantmap.core.errors import QuantmapError


class _Group(click.Group):
    """Shows an error as one message, with no traceback."""

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except BrokenPipeError:  # `| head` has all it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except (QuantmapError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except MemoryError:
            raise click.ClickException("out of memory") from None

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Group,
    commands=[
        *asking.COMMANDS,
        *reasoning.COMMANDS,
        *generics.COMMANDS,
        *tables.COMMANDS,
        *labelling.COMMANDS,
        *scoring.COMMANDS,
        *building.COMMANDS,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="quantmap")
def main() -> None:
    """From how words are used to quantified statements: all cats are mammals, no snail flies."""
    spare_the_collector()
    log = logging.getLogger("quantmap")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
