"""The questions that a trained model answers."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

import numpy as np
import pandas as pd

from quantmap.core.errors import QuantmapError, as_path, as_text
from quantmap.language.names import normalise
from quantmap.mapping.active import most_uncertain
from quantmap.model import sentences
from quantmap.model.answers import Generic, Neighbour, Occurrence, Statement, Verdict
from quantmap.model.describing import most_salient
from quantmap.model.grid import PREDICTED, Answerer, answered, named
from quantmap.model.neighbours import nearest
from quantmap.model.senses import Senses
from quantmap.model.tables import as_pairs, beside, column_named, normalised
from quantmap.model.wording import question, statements
from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import PROBABILITIES, SOME

if TYPE_CHECKING:
    from quantmap.evaluation.judgements import Evaluation

_COLUMNS = ["concept", "feature", "share", "quantifier", *PROBABILITIES, "confidence"]


class Model:
    """A trained model, from `quantmap.load` or `quantmap.train`.

    Every question raises `QuantmapError` if the model has no vector for the word, or if the word
    names a group of people that the norms do not cover. `predict` leaves such a row blank.

    Examples
    --------
    >>> import quantmap
    >>> model = quantmap.load("english")
    >>> "cat" in model.concepts and "has_wings" in model.features
    True
    """

    def __init__(self, answerer: Answerer) -> None:
        self._answerer, self._predictor = answerer, answerer.predictor
        self._senses = Senses(answerer)

    @property
    def concepts(self) -> list[str]:
        """The concepts that it was trained on."""
        return list(self._predictor.concepts)

    @property
    def features(self) -> list[str]:
        """The features that it was trained on. For dense norms, those that all concepts share."""
        return list(self._predictor.features)

    def save(self, folder: str | Path, force: bool = False) -> None:
        """Store the model, for `quantmap.load`.

        Parameters
        ----------
        folder : str or Path
            New, empty, or holding an earlier model.
        force : bool, default=False
            Write to a folder that holds other things too. They stay, unless they are an earlier
            result of quantmap's or have the name of one of the model's files.

        Raises
        ------
        QuantmapError
            If the folder holds anything else, or if norms were added in `load`.
        """
        if self._answerer.added:
            raise QuantmapError("added norms are not stored with a model; train on them instead")
        self._predictor.fitted.save(as_path("folder", folder), force)

    def predict(
        self,
        pairs: Iterable[tuple[str, str]] | pd.DataFrame,
        given_relevant: bool = False,
        prefer_labels: bool = False,
        context: str | None = None,
    ) -> pd.DataFrame:
        """Predict how many of each concept have each feature.

        Parameters
        ----------
        pairs : iterable of (str, str), or DataFrame
            A concept and a feature each. A DataFrame's other columns are kept, and one named
            `context` chooses among a word's senses.
        given_relevant : bool, default=False
            Take each feature to apply, and ask only of how many.
        prefer_labels : bool, default=False
            Give the norms' label where there is one, and say which is which in `source`.
        context : str, optional
            Text that chooses among the word's senses. It serves rows that have none.

        Returns
        -------
        DataFrame
            A row for each pair, in order: `concept`, `feature`, `share`, `quantifier`, `p_no` to
            `p_all`, `confidence`, any gold label in `annotated`, `note` and `known`. A pair that
            cannot be answered is blank, with the reason in `note`. With a context there is also
            a column `sense`.

        Raises
        ------
        QuantmapError
            If there are no pairs.

        Examples
        --------
        >>> import quantmap
        >>> table = quantmap.load("english").predict([("owl", "has_wings"), ("cat", "has_wings")])
        >>> list(table["quantifier"])
        ['all', 'no']
        """
        typed = as_pairs(pairs)
        concepts, features = normalised(typed["concept"]), normalised(typed["feature"])
        columns = [*_COLUMNS, "annotated", "note", "known", *["source"] * prefer_labels]
        contexts = column_named(typed, "context")
        if contexts is not None or context:
            given = [""] * len(typed) if contexts is None else contexts
            texts = [text.strip() or as_text("context", context or "") for text in given]
            names = {name: self._answerer.own_name(name) for name in set(concepts)}
            concepts = np.array(self._senses.by_context([names[c] for c in concepts], texts))
            columns.append("sense")
        table = self._answerer.pairs(concepts, features, given_relevant, gold=prefer_labels)
        if "sense" in columns:
            table["sense"] = table["concept"].map(
                {c: self._senses.name(c) or "" for c in set(table["concept"])}
            )
        return beside(named(table)[columns], typed)

    def describe(self, word: str, top: int = 15, context: str | None = None) -> list[Statement]:
        """Say what most comes to mind of a word, then a few near misses that are untrue of it.

        Parameters
        ----------
        word : str
            A noun, singular or plural, or a phrase such as "dead owls". A tag chooses a sense:
            `bat (baseball)`.
        top : int, default=15
        context : str, optional
            Text that chooses among the word's senses.

        Returns
        -------
        list of Statement
            Each has `text`, `concept`, `feature`, `quantifier`, `share`, `probabilities`,
            `confidence`, `known`, `sense`, `source` and `notes`.

        Examples
        --------
        >>> import quantmap
        >>> any("purr" in found.text for found in quantmap.load("english").describe("cat"))
        True
        """
        concept = self._concept(word, context)
        features = self._answerer.features_for(concept)
        said = [f for f in features if f not in (f"a_{concept}", f"an_{concept}")]  # cats are cats
        table = answered(self._answerer.grid([concept], said or features))
        return statements(self._senses, most_salient(table, self._predictor.norms, top))

    def quantify(self, sentence: str, context: str | None = None) -> Generic:
        """Find the most plausible quantifier of a generic such as "Mosquitoes carry malaria".

        Parameters
        ----------
        sentence : str
            In the present tense. A long one needs spaCy.
        context : str, optional
            Text that chooses among the word's senses. By default the sentence does.

        Returns
        -------
        Generic
            A `Statement` about the feature itself. It also has the `sentence`, whether that is
            `negated`, any quantifier that it `stated`, and how `acceptable` it is as a generic.

        Raises
        ------
        QuantmapError
            If the sentence cannot be read, or is not a generic.

        Examples
        --------
        >>> import quantmap
        >>> quantmap.load("english").quantify("Birds fly").text
        'Most birds fly'
        """
        return _only(sentences.quantify(self._senses, *_one(sentence, context)))

    def check(self, sentence: str, context: str | None = None) -> Verdict:
        """Say how likely a sentence such as "All dogs are black" or "This dog is black" is to hold.

        Parameters
        ----------
        sentence : str
            It opens with all, most, some, few, no, this or "not all", or has an adverb such as
            usually or never.
        context : str, optional
            Text that chooses among the word's senses. By default the sentence does.

        Returns
        -------
        Verdict
            The `probability` that it holds, with the model's own statement as in `quantify`.

        Raises
        ------
        QuantmapError
            If the sentence cannot be read, or has no quantifier.

        Examples
        --------
        >>> import quantmap
        >>> model = quantmap.load("english")
        >>> model.check("All birds fly").probability, model.check("Some birds do not fly").probability
        (0.0, 1.0)
        """
        return cast(Verdict, _only(sentences.check(self._senses, *_one(sentence, context))))

    def generics(
        self,
        *files: str | os.PathLike[str],
        encoding: str = "utf-8",
        tally: Counter[str] | None = None,
    ) -> Iterator[Occurrence]:
        """Find the generic and quantified statements in running text. This needs spaCy.

        Parameters
        ----------
        *files : str or Path
            Plain prose, Markdown or CoNLL-U, compressed or not; or folders of these.
        encoding : str, default="utf-8"
        tally : Counter, optional
            Counts the sentences as they are read: "found", or why each was passed over.

        Yields
        ------
        Occurrence
            Its `file`, `line`, `sentence`, `concept`, `feature`, `negated` and `stated`, and the
            `answer`, in the form of `quantify`'s. Where there is none, `note` says why.

        Raises
        ------
        QuantmapError
            If a file cannot be read, or spaCy is not installed.
        """
        from quantmap.model.generics import find_generics

        paths = [as_path("each file", file) for file in files]
        return find_generics(self._senses, paths, encoding, Counter() if tally is None else tally)

    def which(self, feature: str, top: int = 15) -> list[Statement]:
        """List the norms' concepts that have a feature, the highest share first.

        Parameters
        ----------
        feature : str
            Such as `has_wings` or "have wings".
        top : int, default=15

        Returns
        -------
        list of Statement

        Examples
        --------
        >>> import quantmap
        >>> {found.quantifier for found in quantmap.load("english").which("have feathers", 3)}
        {'all'}
        """
        concepts = sorted(
            {*self.concepts, *(self._answerer.concepts if self._answerer.added else ())}
        )
        table = answered(
            self._answerer.grid(
                concepts, [self._answerer.parser.feature(as_text("the feature", feature))]
            )
        )
        found = table[(table["quantifier"] >= SOME) & table["known"]]
        found = found.sort_values(["share", "salience"], ascending=False)
        return statements(self._senses, found.head(top))

    def neighbours(
        self, word: str, space: Literal["features", "vectors"] = "features", top: int = 5
    ) -> list[Neighbour]:
        """List the nearest of the norms' concepts.

        Parameters
        ----------
        word : str
        space : {"features", "vectors"}, default="features"
            Compare concepts by their shares of each feature, or by their word vectors.
        top : int, default=5

        Returns
        -------
        list of Neighbour
            Each has its `concept`, its cosine `similarity`, and the features that are `shared`,
            `only_word` and `only_neighbour`.

        Examples
        --------
        >>> import quantmap
        >>> nearest = quantmap.load("english").neighbours("sparrow", top=1)[0]
        >>> nearest.similarity > 0.9
        True
        """
        if space not in ("features", "vectors"):
            raise QuantmapError(f"space is {space!r}; choose features or vectors")
        return nearest(self._answerer, self._concept(word), space == "vectors", top)

    def complete(self, given_relevant: bool = False) -> pd.DataFrame:
        """Fill in every concept x feature of the norms, with annotated cells kept and marked.

        Parameters
        ----------
        given_relevant : bool, default=False
            As in `predict`.

        Returns
        -------
        DataFrame
            The columns of `predict` up to `confidence`, then `source` and `known`.
        """
        norms = self._predictor.norms
        table = self._answerer.grid(norms.concepts, norms.main_features, given_relevant)
        return named(table)[[*_COLUMNS, "source", "known"]]

    def suggest(self, number: int = 100) -> pd.DataFrame:
        """Choose the unannotated pairs that are most worth annotating.

        Parameters
        ----------
        number : int, default=100

        Returns
        -------
        DataFrame
            `concept`, `feature`, a blank `quantifier` and a `question`. Filled in, it is norms.
        """
        table = self._answerer.grid(self.concepts, self.features)
        shape = len(self.concepts), len(self.features)
        probabilities = table[PROBABILITIES].to_numpy().reshape(*shape, -1)
        is_open = (table["source"] == PREDICTED).to_numpy().reshape(shape)
        chosen = table.iloc[most_uncertain(probabilities, is_open, number) @ [shape[1], 1]]
        questions = [
            question(self._answerer, *pair) for pair in chosen[["concept", "feature"]].values
        ]
        # The model's guess is left out, so that it cannot sway the annotator.
        sheet = chosen[["concept", "feature"]].assign(quantifier="", question=questions)
        return sheet.reset_index(drop=True)

    def evaluate(
        self,
        norms: Norms | str | os.PathLike[str] | pd.DataFrame,
        given_relevant: bool | None = None,
        types: Mapping[str, str] | str | os.PathLike[str] | None = None,
    ) -> "Evaluation":
        """Score the model's predictions against anyone's judgements.

        Parameters
        ----------
        norms : result of `quantmap.read_norms`, a file or a DataFrame
            Shares, ratings, votes, yes or no, or quantifiers.
        given_relevant : bool, optional
            Which question to score. By default, the open one if the norms also judge features
            that do not apply, and otherwise "how many, given that it applies".
        types : mapping or file, optional
            Each feature's type, for the breakdown. By default, the norms' own column of types.

        Returns
        -------
        Evaluation

        Raises
        ------
        QuantmapError
            If the model can answer none of the pairs.

        Examples
        --------
        >>> import pathlib, tempfile, quantmap
        >>> file = pathlib.Path(tempfile.mkdtemp(), "mine.csv")
        >>> _ = file.write_text("concept,flies,swims\\nowl,yes,no\\ntrout,no,yes\\n")
        >>> found = quantmap.load("english").evaluate(file)
        >>> found.pairs, found.question, found.scores["all"]["auc"]["value"]
        (4, 'open', 1.0)
        """
        from quantmap.datasets.norms import find_file, read_merged
        from quantmap.model.scoring import evaluate
        from quantmap.norms.feature_types import read_feature_types

        if isinstance(types, str | os.PathLike):
            types = read_feature_types(find_file(types))
        kinds = {normalise(feature): kind for feature, kind in (types or {}).items()}
        norms = norms if isinstance(norms, Norms) else read_merged([norms])
        return evaluate(self._answerer, norms, given_relevant, kinds)

    def _concept(self, word: str, context: str | None = None) -> str:
        if not as_text("the word", word).strip():
            raise QuantmapError("name a word")
        concept = self._predictor.same_sense(self._answerer.parser.concept(word))
        return self._senses.by_context([concept], [as_text("context", context or "")])[0]


def _one(sentence: str, context: str | None) -> tuple[list[str], str]:
    return [as_text("the sentence", sentence)], as_text("context", context or "")


def _only(results: list[Generic | QuantmapError]) -> Generic:
    if isinstance(results[0], QuantmapError):
        raise results[0]
    return results[0]
