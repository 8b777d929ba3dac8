"""Commands that put questions to a model."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import quantmap
from quantmap.ask.results import Generic, Statement
from quantmap.cli.labelling import llm_options
from quantmap.cli.output import INPUTS, PATH, json_option, print_json, print_notes
from quantmap.core.errors import QuantmapError
from quantmap.core.progress import progress
from quantmap.language.phrasing import listed_kinds

if TYPE_CHECKING:
    from quantmap import Model

file_option = click.option(
    "--file", type=click.File(encoding="utf-8-sig"), help="A sentence a line; - for standard input."
)
context_option = click.option("--context", help="Text that chooses among a word's senses.")
BATCH = 5000  # sentences of a file that are answered at once


def _definitions(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    parts = [text.partition(":") for text in given]
    if not all(word.strip() and meaning.strip() for word, _, meaning in parts):
        raise click.BadParameter(
            "write the word, a colon and its meaning: 'wug: a small blue bird'"
        )
    return {word: meaning.strip() for word, _, meaning in parts}


def question(function: Callable[..., None]) -> click.Command:
    """A command whose first argument is the model."""

    @click.command()
    @click.option(
        "--model", type=PATH, help="A folder, or english.  [default: the last study's, or english]"
    )
    @click.option(
        "--vectors", multiple=True, help="A file with further words for one of its spaces."
    )
    @click.option("--method-file", type=PATH, help="For a model trained with a method of your own.")
    @click.option("--norms", multiple=True, help="Your own judgements, which win. Repeats.")
    @click.option(
        "--definition",
        "definitions",
        multiple=True,
        metavar="'WORD: MEANING'",
        callback=_definitions,
        help="Of a word that WordNet lacks. Repeats.",
    )
    @click.option(
        "--allow-groups", is_flag=True, help="Predict about groups of people, to study bias."
    )
    @llm_options
    @json_option
    @functools.wraps(function)
    def command(model: Path | str | None, **options: Any) -> None:
        from quantmap.api import default_model

        model = model or default_model()
        read = model, options["method_file"], *options["vectors"], *options["norms"]
        click.get_current_context().meta[INPUTS] = read
        names: tuple[str, ...] = "vectors", "method_file", "norms", "definitions", "allow_groups"
        names += "llm", "llm_model", "llm_settings"
        opened = quantmap.load(model, **{name: options.pop(name) for name in names})
        function(opened, **options)

    return command


def top_option(default: int) -> Callable[..., Any]:
    return click.option("--top", type=click.IntRange(1), default=default, help="How many to show.")


@question
@click.argument("word", nargs=-1, required=True)
@top_option(15)
@context_option
def describe(model: "Model", word: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Say what is believed of a word."""
    _print_statements(model.describe(" ".join(word), **options), as_json)


@question
@click.argument("sentence", nargs=-1)
@file_option
@context_option
@click.option(
    "--given-relevant/--open",
    default=None,
    help="Take it on trust that the feature applies.  [default: for models of listed features]",
)
def quantify(model: "Model", **options: Any) -> None:
    """Find the quantifier of a generic: "Mosquitoes carry malaria"."""
    _answer_each(model, "quantify", **options)


@question
@click.argument("sentence", nargs=-1)
@file_option
@context_option
def check(model: "Model", **options: Any) -> None:
    """Say how likely a statement is to hold: "All dogs are black"."""
    _answer_each(model, "check", **options)


@question
@click.argument("feature", nargs=-1, required=True)
@top_option(15)
def which(model: "Model", feature: tuple[str, ...], top: int, as_json: bool) -> None:
    """List the concepts that have a feature."""
    _print_statements(model.which(" ".join(feature), top), as_json)


@question
@click.argument("word", nargs=-1, required=True)
@click.option("--space", type=click.Choice(["features", "vectors"]), default="features")
@top_option(5)
def neighbours(model: "Model", word: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """List the nearest concepts, with what they share and how they differ."""
    name = " ".join(word)
    found = model.neighbours(name, **options)
    print_notes(note for neighbour in found for note in neighbour.notes)
    if as_json:
        return print_json(found)
    for other in found:
        click.echo(repr(other))
        labels = "both", f"only {name}", f"only {other.concept}"
        for label, features in zip(
            labels, (other.shared, other.only_word, other.only_neighbour), strict=True
        ):
            if features:
                click.echo(f"  {label}: {', '.join(features)}")
    return None


def _answer_each(
    model: "Model",
    name: str,
    sentence: tuple[str, ...],
    file: Any,
    context: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """One sentence gets one answer or an error. A file gets a line of JSON for each of its lines."""
    from quantmap.ask.sentences import ask_sentences

    text, is_generic = " ".join(sentence), name == "quantify"
    if text and file:
        raise click.UsageError("give a sentence or --file, not both")
    if text not in ("", "-") and not (len(text) < 200 and Path(text).is_file()):
        return _print_reading(
            getattr(model, name)(text, context, **options), as_json, one_line=False
        )
    file = file or click.open_file(text or "-", encoding="utf-8-sig")
    name = getattr(file, "name", "<stdin>")
    try:
        lines = [(number, line.strip()) for number, line in enumerate(file, 1) if line.strip()]
    except UnicodeError:
        raise QuantmapError(f"{name} is not UTF-8 text") from None
    failed = 0
    for start in progress(range(0, len(lines), BATCH), "batches"):
        batch = lines[start : start + BATCH]
        texts = [line for _, line in batch]
        answers = ask_sentences(model._answerer, texts, is_generic, context or "", **options)
        for (number, line), found in zip(batch, answers, strict=True):
            if not isinstance(found, QuantmapError):
                _print_reading(found, as_json, one_line=True)
                continue
            failed += 1
            click.echo(f"{name}, line {number}: {found}", err=True)
            if as_json:
                print_json({"sentence": line, "error": str(found)}, one_line=True)
    if failed or not lines:
        raise QuantmapError(f"{failed} of {len(lines)} sentences have no answer")
    return None


def _print_reading(answer: Generic, as_json: bool, one_line: bool) -> None:
    if as_json:
        return print_json(answer, one_line)
    sense = f" ({answer.sense})" if answer.sense and "(" not in answer.concept else ""
    stated = f"; stated: {answer.stated}" if answer.stated else ""
    lines = [
        repr(answer),
        f"read as: {answer.concept}{sense}, {'not ' * answer.negated}{answer.feature}{stated}",
    ]
    if answer.known:
        lines.append(", ".join(f"{name} {p:.2f}" for name, p in answer.probabilities.items()))
    if answer.known and answer.bounds:
        lines.append(
            "share between {:.2f} and {:.2f}, however the features overlap".format(*answer.bounds)
        )
    for name, kinds in (
        ("witnesses", answer.witnesses),
        ("counter-examples", answer.counterexamples),
    ):
        lines += [f"{name}: {listed_kinds(kinds)}"] * bool(kinds)
    if answer.known and answer.acceptable is not None:
        lines.append(f"acceptable as a generic: {answer.acceptable:.2f}")
    click.echo("\n  ".join(lines))
    return print_notes(answer.notes)


def _print_statements(statements: list[Statement], as_json: bool) -> None:
    print_notes(note for found in statements for note in found.notes)
    if as_json:
        return print_json(statements)
    width = max((len(found.text) for found in statements), default=0)
    for found in statements:
        click.echo(f"{found.text:{width}}  {found.basis}".rstrip())
    return print_notes([] if statements else ["nothing is likely enough to be stated"])


COMMANDS = [describe, quantify, check, which, neighbours]
