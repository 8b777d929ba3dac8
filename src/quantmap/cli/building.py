"""Commands that read data and build things."""

import sys
from itertools import cycle
from pathlib import Path
from typing import Any

import click

import quantmap
from quantmap.cli.layout import for_option, layout_options, with_settings
from quantmap.cli.output import PATH, Output, force_option, json_option, print_json
from quantmap.corpus.formats import FORMAT_NAMES, find_files
from quantmap.files import storage
from quantmap.files.outputs import check_folder


@click.command()
@click.argument("folder", type=PATH)
def init(folder: Path) -> None:
    """Make a folder that is ready to run a study."""
    from quantmap.study.scaffold import make_study_folder

    make_study_folder(folder)
    click.echo(
        f"{folder} is ready: edit its params.yaml, then run `snakemake` or `dvc repro` in it"
    )


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@json_option
@click.option("--tsv", is_flag=True, help="Print every pair.")
@layout_options
def norms(files: tuple[Path, ...], as_json: bool, tsv: bool, read: Any) -> None:
    """Check and merge files of norms. On a shared pair, the earlier file wins."""
    if as_json and tsv:
        raise click.UsageError("choose one of --json and --tsv")
    found = read(files)
    if tsv:
        from quantmap.sheets.reading import MODEL_LABELLED_MARK

        click.echo(f"{MODEL_LABELLED_MARK}\n" * found.model_labelled, nl=False)
        Output().write(found.table())
    elif as_json:
        print_json(found.summary())
    else:
        for name, value in found.summary().items():
            if name != "notes" and value is not None:
                shown = (
                    ", ".join(f"{k} {v:,}" for k, v in value.items()) if name == "labels" else value
                )
                click.echo(f"{name.replace('_', '-')}: {shown}")


@click.command()
@click.argument("file")
@json_option
def vectors(file: str, as_json: bool) -> None:
    """Check a file of word vectors."""
    from quantmap.model.sources import find_vectors
    from quantmap.vectors.files import check_vectors

    words, dimensions = check_vectors(*find_vectors(file))
    if as_json:
        print_json({"words": words, "dimensions": dimensions})
    else:
        click.echo(f"{words:,} words, {dimensions:,} dimensions")


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option(
    "--format",
    "formats",
    type=click.Choice(FORMAT_NAMES, case_sensitive=False),
    required=True,
    multiple=True,
    help="Once for all the files and folders, or once for each, in order.",
)
@click.option("--out", required=True, type=PATH, help="The folder to write.")
@force_option
@click.option("--cores", type=click.IntRange(1, 256), default=1)
@click.option("--contexts", type=int, help="The most frequent words, as columns.  [default: 10000]")
@click.option("--targets", type=int, help="The most frequent words, as rows.  [default: 30000]")
@click.option("--window", default="sentence", help="sentence, or k content words either side.")
@click.option("--proper-nouns", is_flag=True, help="Count names as nouns.")
@click.option("--encoding", help="[default: latin-1 for ukwac and pukwac, else utf-8]")
@click.option("--norms", multiple=True, type=PATH, help="Make their concepts targets at any rank.")
@for_option
def count(
    files: tuple[Path, ...],
    formats: tuple[str, ...],
    out: Path,
    cores: int,
    encoding: str | None,
    norms: tuple[Path, ...],
    for_files: tuple[tuple[str, str], ...],
    force: bool,
    **options: Any,
) -> None:
    """Count which content words share a sentence, in files and folders."""
    from quantmap.counts.pipeline import count_files
    from quantmap.counts.settings import Counting
    from quantmap.counts.starting import spare_unused_imports

    if len(formats) not in (1, len(files)):
        raise click.UsageError(f"give --format once, or {len(files)} times")
    settings = Counting.checked(**{name: v for name, v in options.items() if v is not None})
    corpus = [
        file
        for path, format in zip(files, cycle(formats))
        for file in find_files([path], format, encoding)
    ]
    check_folder(out, "counts", [*files, *norms], force)
    concepts = quantmap.read_norms(*with_settings(norms, for_files)).concepts if norms else []
    spare_unused_imports()
    click.echo("\n".join(count_files(corpus, out, settings, concepts, cores, force)))


@click.command()
@click.argument("folder", type=PATH)
@click.option("--format", type=click.Choice(["sm", "word2vec"]), required=True)
@click.option("--dimensions", type=int, help="Of a space made from counts.  [default: 300]")
@click.option("--exponent", type=float, help="Of the singular values.  [default: 1]")
@click.option("--smoothing", type=float, help="PPMI's power of context totals.  [default: 1]")
@click.option("--shift", type=float, help="PPMI's k, whose log is taken off.  [default: 1]")
def export(folder: Path, format: str, **options: float | None) -> None:
    """Print counts in DISSECT's format, or a space in word2vec's."""
    from quantmap.counts.matrix import Counts
    from quantmap.vectors.files import write_word2vec
    from quantmap.vectors.reduction import Reduction, Weighting, reduce_counts
    from quantmap.vectors.space import Space

    given = {name: value for name, value in options.items() if value is not None}
    if format == "word2vec" and storage.kind_of(folder) == "counts":
        weighting, reduction = (
            group.checked(**{name: given[name] for name in group.model_fields if name in given})
            for group in (Weighting, Reduction)
        )
        write_word2vec(reduce_counts(Counts.load(folder), weighting, reduction), sys.stdout.buffer)  # type: ignore[arg-type]
    elif given:
        raise click.UsageError(f"--{min(given)} only applies when a space is made from counts")
    elif format == "sm":
        Counts.load(folder).write_sm(sys.stdout.buffer)
    else:
        write_word2vec(Space.load(folder), sys.stdout.buffer)


@click.command()
@click.option("--norms", "files", multiple=True, required=True, type=PATH, help="Repeats.")
@click.option(
    "--vectors",
    multiple=True,
    help="A file, a folder of counts, pinned:NAME, hf:NAME or an encoder's folder. Repeats.",
)
@click.option("--layer", type=click.IntRange(0), multiple=True, help="Of each encoder. Repeats.")
@click.option("--language", default="en", help="Of the norms. Only English is inflected.")
@click.option("--out", required=True, type=PATH, help="The folder to write.")
@force_option
@click.option("--method", default="gp", help="gp, plsr, a baseline, or a .py file.")
@click.option("--components", type=int, help="For plsr.  [default: cross-validated]")
@click.option("--vocabulary", type=click.IntRange(0), default=200_000, help="Words kept per space.")
@click.option("--min-frequency", type=click.IntRange(1), default=5, help="In a counted corpus.")
@click.option("--seed", type=click.IntRange(0), default=0)
@layout_options
def train(
    files: tuple[Path, ...],
    vectors: tuple[str, ...],
    out: Path,
    force: bool,
    read: Any,
    layer: tuple[int, ...],
    **options: Any,
) -> None:
    """Train a model on norms and word vectors."""
    check_folder(out, "model", [*files, *vectors, options["method"]], force)
    model = quantmap.train(read(files), vectors, layer=layer or None, **options)
    model.save(out, force)
    click.echo(
        f"{out}: {options['method']}, {len(model.concepts):,} concepts, {len(model.features):,} features"
    )


COMMANDS = [init, norms, vectors, count, export, train]
