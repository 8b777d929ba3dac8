"""The report's figures."""

import io
from collections.abc import Iterator
from typing import NamedTuple

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.text import Text

from quantmap.evaluation.measures import reliability
from quantmap.evaluation.runs import LLM, NO_VECTORS, WITH_LLM, Run
from quantmap.quantifiers.scale import PROBABILITIES, QUANTIFIERS
from quantmap.quantifiers.scoring import confusion
from quantmap.report import paper
from quantmap.report.context import PAPER_METHOD, Report, run_name
from quantmap.report.drawing import BAND, GREY, HUMAN, OURS, PINK, THEIRS, band, new_axes
from quantmap.report.learning_tables import (
    active_basis,
    learning_basis,
    learning_curve,
    learning_runs,
)
from quantmap.report.llm_table import llm_runs
from quantmap.report.mapping_tables import BASELINES
from quantmap.report.quantifier_tables import generated_by_protocol
from quantmap.report.rivals import best_baseline, best_without_vectors
from quantmap.report.space_figures import space_figures

STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "text.parse_math": False,
    "svg.hashsalt": "quantmap",  # so that the same results give the same bytes
    "pdf.fonttype": 42,
}


class Drawing(NamedTuple):
    name: str
    caption: str
    svg: bytes
    pdf: bytes
    words: str  # all that it says, for the glossary


def draw_all(report: Report) -> list[Drawing]:
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        return [_render(*figure) for figure in _figures(report)]


def _render(name: str, caption: str, axes: Axes) -> Drawing:
    figure, files = axes.get_figure(root=True), []
    assert figure
    # Laid out once. With its engine on, each format would lay it out and draw it twice.
    figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
    figure.set_layout_engine(None)
    for format, date in (("svg", "Date"), ("pdf", "CreationDate")):
        figure.savefig(buffer := io.BytesIO(), format=format, metadata={date: None})
        files.append(buffer.getvalue())
    words = " ".join([caption, *(text.get_text() for text in figure.findobj(Text))])
    return Drawing(name, caption, files[0], files[1], words)


def _colour(report: Report, run: Run) -> str:
    if run.space in (NO_VECTORS, LLM, WITH_LLM):
        return GREY if run.space == NO_VECTORS else PINK
    return (
        THEIRS
        if run.method == PAPER_METHOD
        else OURS
        if run.method in report.about.methods
        else GREY
    )


def _figures(report: Report) -> Iterator[tuple[str, str, Axes]]:
    results, dense = report.results, report.experiments.with_most_negatives
    star = " A star is the paper's figure." * report.about.compare_with_paper
    people = (
        " The top three rows are scored against one annotator's labels: the mean of the other "
        "annotators, one other annotator, and the method."
    )
    for name in report.experiments:
        yield (
            f"scores-{name}",
            f"Spearman on unseen concepts of {report.set_name(name)}. Each dot is one split, and the "
            f"bar is their mean.{star}{people * _has_annotators(report, name)}",
            _scores(report, name),
        )
    own = results.of(results.pairs, report.model(dense))
    caption = (
        f"Each column divides the pairs of one gold quantifier in {report.set_name(dense)} by the "
        "quantifier that is generated for them, "
    )
    plsr = generated_by_protocol(report)
    yield (
        "confusion-plsr",
        f"{caption}under the paper's protocol.",
        _confusion(report.plsr(dense), plsr),
    )
    if (own["quantifier"] >= 0).all():
        yield (
            "confusion-model",
            f"{caption}using the method's own quantifiers.",
            _confusion(report.model(dense), own),
        )
    yield (
        "calibration",
        "How often a method's likeliest quantifier is right, by the probability that it gives to it. "
        "On the dotted line the two are equal. Each point has 20 pairs or more.",
        _calibration(report),
    )
    yield from space_figures(report)
    if basis := learning_basis(report):
        yield (
            "learning-curve",
            f"Scores with fewer training concepts. {BAND} {basis}",
            _learning(report),
        )
    if report.curves is not None:
        caption = (
            "Scores as labels are revealed, either at random or as suggested: those that the method is "
            f"least sure of. {BAND} {active_basis(report, report.curves)}"
        )
        yield "active-learning", caption, _active(report)


def _has_annotators(report: Report, name: str) -> bool:
    agreement = report.results.values(report.model(name), "one_annotator")
    return name == report.experiments.first and not agreement.empty


def _scores(report: Report, name: str) -> Axes:
    axes, space = new_axes(report.set_name(name), "Spearman"), report.word_spaces[0]
    runs = [report.model(name), *(Run(name, each, PAPER_METHOD) for each in report.word_spaces)]
    runs += llm_runs(name).values() if report.study_settings["llm"] else ()
    runs += [best_baseline(report, name), best_without_vectors(report, name)]
    runs += [report.run(name, space, method) for method in BASELINES]
    runs = list(dict.fromkeys(runs))
    rows = [(run_name(r), report.results.values(r, "spearman"), _colour(report, r)) for r in runs]
    if _has_annotators(report, name):
        rows[:0] = [
            (label, report.results.values(runs[0], measure), colour)
            for label, measure, colour in (
                ("others vs one annotator", "other_annotators", HUMAN),
                ("one annotator vs another", "one_annotator", HUMAN),
                (f"{runs[0].method} vs one annotator", "spearman_annotators", OURS),
            )
        ]
    for place, (_, values, colour) in enumerate(rows):
        jitter = np.random.default_rng(0).uniform(-0.18, 0.18, len(values))
        axes.plot(values, place + jitter, "o", color=colour, alpha=0.45, ms=3.5, mew=0)
        axes.plot([values.mean()] * 2, [place - 0.32, place + 0.32], color=colour)
    labels = [label for label, _, _ in rows]
    printed = paper.TABLE_3.get((name, "spearman"), {}) if report.about.compare_with_paper else {}
    if shown := [space for space in report.word_spaces if space in printed]:
        places = [labels.index(run_name(Run(name, space, PAPER_METHOD))) for space in shown]
        axes.plot([printed[space] for space in shown], places, "k*", ms=7)
    axes.set_yticks(range(len(rows)), labels)
    axes.invert_yaxis()
    axes.grid(axis="x", alpha=0.25)
    return axes


def _confusion(run: Run, pairs: pd.DataFrame) -> Axes:
    axes = new_axes(run_name(run), "gold", "generated")
    counts = confusion(pairs["quantifier"].to_numpy(), pairs["gold_quantifier"].to_numpy())
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.55 else "black"
        axes.text(column, row, f"{share:.0%}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(QUANTIFIERS)), QUANTIFIERS)
    axes.set_yticks(range(len(QUANTIFIERS)), QUANTIFIERS)
    return axes


def _calibration(report: Report) -> Axes:
    name = report.experiments.with_most_negatives
    axes = new_axes(
        f"Calibration on {report.set_name(name)}", "stated probability", "proportion right"
    )
    axes.plot([0, 1], [0, 1], ":", color=GREY, label="perfect")
    for run in dict.fromkeys([report.model(name), report.plsr(name)]):
        pairs = report.results.of(report.results.pairs, run).dropna(subset=PROBABILITIES)
        probabilities = pairs[PROBABILITIES].to_numpy()
        correct = probabilities.argmax(axis=1) == pairs["gold_quantifier"].to_numpy()
        bins = reliability(probabilities.max(axis=1), correct).query("pairs >= 20")
        axes.plot(
            bins["stated"],
            bins["observed"],
            "o-",
            ms=4,
            color=_colour(report, run),
            label=run_name(run),
        )
    axes.legend()
    return axes


def _learning(report: Report) -> Axes:
    axes = new_axes(
        f"Learning curve on {report.set_name(report.experiments.first)}",
        "training concepts",
        "Spearman",
    )
    for run in learning_runs(report):
        curve = learning_curve(report, run)
        means, deviations = ([getattr(s, f)() for s in curve.values()] for f in ("mean", "std"))
        band(axes, list(curve), means, deviations, _colour(report, run), run_name(run))
    return axes


def _active(report: Report) -> Axes:
    assert report.curves is not None
    title = f"Active learning on {report.set_name(report.curves['experiment'].iloc[0])}"
    axes = new_axes(title, "labels revealed", "Spearman")
    for (strategy, part), colour in zip(
        report.curves.groupby("strategy"), (GREY, OURS), strict=True
    ):
        rounds = part.groupby("round")
        scores = rounds["spearman"]
        band(axes, rounds["labels"].mean(), scores.mean(), scores.std(), colour, strategy)
    return axes
