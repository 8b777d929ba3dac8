"""The report's terms, each defined where a reader first meets it."""

import re

from quantmap.report.context import Table

CITATION = (
    "Aurélie Herbelot and Eva Maria Vecchi (2015). Building a shared world: Mapping distributional to "
    "model-theoretic semantic spaces. Proceedings of EMNLP 2015."
)
# Each term, a pattern that finds it, and its definition.
_TERMS = (
    ("the paper", r"[Tt]he paper", CITATION),
    ("norms", r"[Nn]orms", "A table of how many of a concept, such as cat, have a feature, such as fur."),
    ("gold", "gold", "The labels of the norms, against which predictions are scored."),
    ("QMR", "QMR", "The quantified McRae norms: features that people listed for concrete nouns, "
     "each given a quantifier by three annotators."),
    ("AD", "AD", "The animal dataset: 72 animals, each judged on the same 54 features."),
    ("Leuven", "[Ll]euven", "Norms in which four people said yes or no to every pair."),
    ("model-labelled", "model-labelled", "Labelled by a language model, not by people."),
    ("split", "splits?|unseen concepts", "A division of the concepts into those trained on and "
     "those held out, unseen, for testing. A figure after ± is the standard deviation over splits."),
    ("Spearman", "Spearman", "The rank correlation of predictions with the gold: 1 is the same order, "
     "and 0 is no relation."),
    ("95% interval", "95% interval", "The range of a score when concepts are drawn again at random."),
    ("gp", "gp", "quantmap's default method, a Gaussian process. It predicts a pair from labels "
     "of similar concepts on similar features."),
    ("PLSR", "PLSR", "Partial least squares regression, the paper's method: a linear map from word vectors "
     "to features."),
    ("feature mean", "feature mean", "A baseline that gives every concept the feature's mean in training."),
    ("space", "spaces?|vectors", "Word vectors: lists of numbers that are close for similar words."),
    ("cooc", "cooc", "The space made by counting which words occur together in the corpus."),
    ("word2vec", "word2vec", "A space learnt by predicting each word's neighbours."),
    ("encoder", "encoder", "A pretrained network that gives a vector to any word or phrase."),
    ("combined", "combined", "All of the study's spaces together."),
    ("share", "(?:predicted|gold) share", "How much of a kind has a feature, from 0 (no) to 1 (all)."),
    ("P", "P", "The paper's score for quantifiers, at most 1. A true statement earns more the nearer "
     "it is to the gold quantifier, and a false one costs."),
    ("given relevance", "given relevance", "Asking how many have a feature, knowing that someone listed "
     "it for the concept. The open question asks without knowing that."),
    ("AUC", "AUC|auc", "The chance that a true pair is ranked above a false one: 0.5 is guessing."),
    ("MEN", "MEN", "People's ratings of how related 3,000 pairs of words are."),
)  # fmt: skip


class Glossary:
    """Give it the report's parts in reading order."""

    def __init__(self) -> None:
        self._left = list(_TERMS)

    def new_in(self, *parts: str | Table) -> dict[str, str]:
        """The definitions of the terms that no earlier part had."""
        text = " ".join(part if isinstance(part, str) else _text(part) for part in parts)
        found = [term for term in self._left if re.search(rf"\b(?:{term[1]})\b", text)]
        self._left = [term for term in self._left if term not in found]
        return {name: definition for name, _, definition in found}


def _text(table: Table) -> str:
    # Gold rows hold the user's own words, which are not our terms.
    cells = [] if table.has_gold_rows else table.cells.to_numpy().ravel()
    return " ".join(map(str, [table.title, table.note, *table.cells.columns, *cells]))
