"""What a new reader needs first: what the study predicts, its scale, and each set of norms."""

from pathlib import PurePath
from typing import Any

from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import QUANTIFIERS
from quantmap.report.context import Report, counted, listed, method_name

_AD = "The animal dataset of Herbelot (2013), in which one person quantified every pair."
_LEUVEN = "Leuven norms for {} (De Deyne et al. 2008): how many of four people accept each pair."
_FORBES = (
    "The {} objects of Forbes et al. (2019): whether people say that an object has a property. A "
    "pair on which they split counts as false."
)
_PUBLISHED = {
    "pinned:qmr": "The quantified McRae norms of Herbelot & Vecchi: features that people listed "
    "for concrete nouns, each given a quantifier by three annotators.",
    "pinned:ad": _AD,
    "pinned:ad-original": _AD,
    "pinned:leuven-animals": "The " + _LEUVEN.format("animals"),
    "pinned:leuven-artifacts": "The " + _LEUVEN.format("artefacts"),
    "pinned:forbes-train": _FORBES.format("training"),
    "pinned:forbes-test": _FORBES.format("test"),
    "pinned:coda": "CoDa (Paik et al. 2021): people's ratings of the colours of everyday objects.",
    "pinned:misra": "True pairs from the CSLB norms, each with a false one on a like concept "
    "(Misra et al. 2022).",
    "builtin:english": "The norms of quantmap's built-in model. A language model labelled them.",
    "builtin:starter-general.tsv": "Small norms on everyday nouns, labelled by a language model.",
    "builtin:starter-animals.tsv": "Small norms on animals, labelled by a language model.",
}


def introduction(report: Report) -> list[str]:
    weights = report.experiments.merged.weights.array()
    scale = [f"“{word}” is {weight:g}" for word, weight in zip(QUANTIFIERS, weights, strict=True)]
    return [
        "This study predicts how many members of a kind have a property. Given a concept, such as "
        "cat, and a feature, such as has fur, it chooses a quantifier: “All cats have fur”. A concept "
        "and a feature together are a pair, and norms are a table of pairs with their labels.",
        "The scale has five quantifiers. Each stands for a share of the kind's members, from 0 to 1: "
        f"{listed(scale)}. A method predicts a share for each pair, and may name a quantifier too.",
        f"The method under test is {method_name(report.about.methods[0])}. It learns from the labels "
        "of some concepts, and is scored on others whose labels it has not seen. A new "
        "concept is known only by its word vector, and a source of word vectors is called a space. A "
        "baseline is a simpler or older method to compare with. Brackets after a score name the method "
        "and then its space.",
    ]


def set_origins(report: Report) -> dict[str, str]:
    """Where each set of norms comes from, by the name that the tables give it."""
    sets, files = report.experiments.sets, report.study_settings["norm_sets"]
    found = {report.set_name(name): _origin(files[name]) for name in sets}
    if len(sets) > 1:
        found[report.set_name(report.experiments.merged_name)] = (
            f"The merged set: {listed([report.short_name(name) for name in sets])} together. Where "
            "they label the same pair, the earlier set's label stands."
        )
    for name, parts in report.external_sets.items():
        origins = (_origin(report.study_settings["external_norms"][part]) for part in parts)
        found.setdefault(report.set_name(name), " ".join(origins))
    return found


def set_descriptions(report: Report) -> dict[str, str]:
    """Their origins, with what the labels themselves show."""
    found = set_origins(report)
    for name, norms in report.experiments.items():
        found[report.set_name(name)] += f" {_facts(norms, name in report.experiments.sets)}"
    for name in report.external_sets:
        if name not in report.experiments and (scored := report.saved_model.get(name)):
            size = counted(scored["pairs"] + scored["skipped"], "pair")
            found[report.set_name(name)] += f" This set has {size}, and is used only for scoring."
    return found


def _origin(settings: dict[str, Any]) -> str:
    file = settings["file"]
    return _PUBLISHED.get(file) or f"The norms in the file {PurePath(file).name}."


def _facts(norms: Norms, is_single: bool) -> str:
    said = (
        f"There are {counted(len(norms), 'pair')}, over {counted(len(norms.concepts), 'concept')} "
        f"and {counted(len(norms.features), 'feature')}."
    )
    if norms.is_dense:
        return (
            f"{said} Only the {len(norms.shared_features):,} features that are asked of most "
            "concepts are scored on unseen concepts."
        )
    if not is_single:
        return said
    if norms.pairs["exhaustive"].all():
        said += " Features are judged whether or not they apply to the concept."
    else:
        said += " A concept is judged only on the features that were listed for it."
    if (most := max(len(labels.split()) for labels in norms.pairs["labels"].unique())) > 1:
        said += f" A pair has up to {most} labels."
    return said
