"""The questions that a trained model answers."""

from __future__ import annotations

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from quantmap.ask.answerer import Answerer
from quantmap.ask.answers import MODEL_LABELLED, NONE, Answers, as_words
from quantmap.ask.compounds import kinds_that
from quantmap.ask.describing import having, most_salient, nearest
from quantmap.ask.queries import Queries, each
from quantmap.ask.results import Generic, Inference, Neighbour, Occurrence, Statement, Verdict
from quantmap.ask.sentences import ask_sentences
from quantmap.ask.wording import question, statement_fields
from quantmap.core.errors import QuantmapError, as_path, as_text, as_texts
from quantmap.language.claims import ClaimReader
from quantmap.language.names import LONGEST_NAME, normalise, too_long
from quantmap.quantifiers.scale import ALL

if TYPE_CHECKING:  # a single question is answered in less time than pandas takes to import
    import pandas as pd

    from quantmap.evaluation.judgements import Evaluation
    from quantmap.norms.norms import Norms

log = logging.getLogger(__name__)


class Model:
    """A trained model, from `quantmap.load` or `quantmap.train`.

    Every question raises `QuantmapError` if the model has no vector for the word, or if the word
    names people and the pair has no label. `predict` leaves such a row blank.

    Examples
    --------
    >>> import quantmap
    >>> model = quantmap.load("english")
    >>> "cat" in model.concepts and "has_wings" in model.features
    True
    """

    def __init__(self, answerer: Answerer, name: str) -> None:
        self._answerer, self._name = answerer, name

    def __repr__(self) -> str:
        table, added = self._answerer.table, self._answerer.added
        labels = "model-labelled" if table.labels.model_labelled.all() else "labelled"
        features = len(table.features) + len(table.judged)
        return (
            f"<quantmap model {self._name}: {len(table.concepts):,} concepts, "
            f"{features:,} features, {len(table.labels.cells):,} {labels} pairs"
            + (f", and {len(added):,} of yours>" if added else ">")
        )

    @property
    def concepts(self) -> list[str]:
        """The concepts that it was trained on."""
        return list(self._answerer.table.concepts)

    @property
    def features(self) -> list[str]:
        """The features that it was trained on. For dense norms, those that all concepts share."""
        return list(self._answerer.table.features)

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
        self._answerer.fitted.save(as_path("folder", folder), force)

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
            cannot be answered is blank, with the reason in `note`. With a context, or where the
            norms tell senses apart, there is also a column `sense`.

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
        from quantmap.ask.tables import as_pairs, as_table, beside, column_named

        answerer, typed = self._answerer, as_pairs(pairs)
        contexts: Any = as_text("context", context or "")
        if (column := column_named(typed, "context")) is not None:
            contexts = column.where(column.str.strip() != "", contexts).to_numpy(object)
        concepts, features = (typed.iloc[:, place].fillna("").to_numpy(object) for place in (0, 1))
        queries = answerer.read(concepts, features, contexts, given_relevant)
        answers, labels = answerer.ask(queries, prefer_labels), answerer.labelled(queries)
        gold = np.where(
            queries.negated & (labels.quantifier != NONE),
            ALL - labels.quantifier,
            labels.quantifier,
        )
        table = as_table(queries, answers, answerer.table.spelling).assign(
            annotated=as_words(gold, answerer.table.spelling)
            + np.where(labels.source == MODEL_LABELLED, " (model-labelled)", ""),
            note=each("; ".join, answers.notes),
            known=answers.known,
        )
        if prefer_labels or answerer.labeller:
            table["source"] = np.where(answers.quantifier == NONE, "", answers.source)
        if context or column is not None or answerer.senses.are_several:
            table["sense"] = each(lambda name: answerer.senses.name(name) or "", queries.concepts)
        return beside(table, typed)

    def matrix(
        self, concepts: Iterable[str], features: Iterable[str], guesses: bool = True
    ) -> pd.DataFrame:
        """Give the shares of some concepts on some features, as a grid.

        Parameters
        ----------
        concepts, features : iterable of str
        guesses : bool, default=True
            Keep the shares that are not `known`. A note says how many there are.

        Returns
        -------
        DataFrame
            A row for each concept and a column for each feature. Labels are used where there are
            any. A pair that cannot be answered is NaN.

        Examples
        --------
        >>> import quantmap
        >>> grid = quantmap.load("english").matrix(["owl", "cat"], ["has wings", "has fur"])
        >>> grid.round().to_numpy().tolist()
        [[1.0, 0.0], [0.0, 1.0]]
        """
        import pandas as pd

        rows, columns = as_texts("concepts", concepts), as_texts("features", features)
        table = self.predict(
            [(row, column) for row in rows for column in columns], prefer_labels=True
        )
        if len(blank := table["note"][table["share"].isna()]):
            log.warning(
                f"{len(blank):,} of {len(table):,} cells are blank (first: {blank.iloc[0]})"
            )
        if unknown := (~table["known"]).sum() - len(blank):
            log.warning(
                f"{unknown:,} of {len(table):,} shares are only guesses{', and are left out' * (not guesses)}"
            )
        shares = table["share"].where(table["known"] | guesses).to_numpy().reshape(len(rows), -1)
        return pd.DataFrame(shares, pd.Index(rows, name="concept"), columns)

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
        return self._statements(*most_salient(self._answerer, self._concept(word, context), top))

    @overload
    def quantify(
        self, sentence: str, context: str | None = None, given_relevant: bool | None = None
    ) -> Generic: ...

    @overload
    def quantify(
        self,
        sentence: Iterable[str],
        context: str | None = None,
        given_relevant: bool | None = None,
    ) -> pd.DataFrame: ...

    def quantify(
        self,
        sentence: str | Iterable[str],
        context: str | None = None,
        given_relevant: bool | None = None,
    ) -> Generic | pd.DataFrame:
        """Find the most plausible quantifier of a generic such as "Mosquitoes carry malaria".

        Parameters
        ----------
        sentence : str, or a list of them
            One statement in the present tense. It may have and, or, not and a relative clause.
        context : str, optional
            Text that chooses among the word's senses. By default the feature does.
        given_relevant : bool, optional
            Take the speaker on trust that the feature applies. That is the default only for a
            model that was trained on listed features.

        Returns
        -------
        Generic, or DataFrame
            A `Statement` about the feature itself. It also has the `sentence`, whether that is
            `negated`, any quantifier that it `stated`, and how `acceptable` it is as a generic.
            A general kind has `witnesses` and `counterexamples`, and an overlap has `bounds`.
            A list gives a row for each sentence, blank where there is no answer.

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
        return self._each(True, sentence, context, given_relevant)

    @overload
    def check(self, sentence: str, context: str | None = None) -> Verdict: ...

    @overload
    def check(self, sentence: Iterable[str], context: str | None = None) -> pd.DataFrame: ...

    def check(
        self, sentence: str | Iterable[str], context: str | None = None
    ) -> Verdict | pd.DataFrame:
        """Say how likely a sentence such as "All dogs are black" or "This dog is black" is to hold.

        Parameters
        ----------
        sentence : str, or a list of them
            It opens with all, most, some, few, no, this or "not all", or has an adverb such as
            usually or never. It may also open with only, more, fewer, or a proportion.
        context : str, optional
            Text that chooses among the word's senses. By default the feature does.

        Returns
        -------
        Verdict, or DataFrame
            The `probability` that it holds, with the model's own statement as in `quantify`. It is
            only a guess unless that is `known`. A list gives a row for each sentence.

        Raises
        ------
        QuantmapError
            If the sentence cannot be read, or has no quantifier.

        Examples
        --------
        >>> import quantmap
        >>> model = quantmap.load("english")
        >>> model.check(["All birds fly", "Some birds do not fly"])["probability"].round().tolist()
        [0.0, 1.0]
        """
        return self._each(False, sentence, context)

    def infer(self, conclusion: str, given: str | Iterable[str] = ()) -> Inference:
        """Say whether a conclusion follows from some premises, and how likely it is.

        Parameters
        ----------
        conclusion : str
        given : str, or a list of them
            Up to 20 premises: quantified, generic, or about a named individual.

        Returns
        -------
        Inference
            Its `relation` is "follows", "contradicts" or "open", by logic alone. Its `probability`
            adds what the model believes, and is only a guess unless it is `known`. `steps` says why.

        Raises
        ------
        QuantmapError
            If a sentence cannot be read, or the premises are inconsistent or past the limits.

        Examples
        --------
        >>> import quantmap
        >>> model = quantmap.load("english")
        >>> model.infer("Some B are C", given=["Most A are B", "Most A are C"]).relation
        'follows'
        >>> round(model.infer("Mandie is an insect", "Mandie is a mosquito").probability)
        1
        """
        from quantmap.ask.inferring import infer

        premises = [given] if isinstance(given, str) else as_texts("the premises", given)
        return infer(self._answerer, premises, as_text("the conclusion", conclusion))

    def stimuli(
        self,
        types: str | Iterable[str] = (),
        number: int = 20,
        kind: str | None = None,
        share: tuple[float, float] = (0, 1),
        distinctiveness: tuple[float, float] = (0, 1),
        match: bool = False,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Find generic sentences for an experiment, among the pairs that have labels.

        Parameters
        ----------
        types : str, or a list of them, optional
            Any of majority, characteristic, striking, rejected and false. By default, all.
        number : int, default=20
            Of each type.
        kind : str, optional
            What the subjects are kinds of, such as "animal".
        share, distinctiveness : (float, float), default=(0, 1)
            The least and the most. A feature's distinctiveness is 1 less its mean share in other kinds.
        match : bool, default=False
            Give sets of one sentence of each type, whose shares differ by at most 0.05.
        seed : int, default=0

        Returns
        -------
        DataFrame
            `type`, `sentence`, `concept`, `feature`, `share`, `quantifier`, `distinctiveness`,
            `acceptable` and `source`; and with `match`, the number of each `set`.

        Raises
        ------
        QuantmapError
            If there are none, or the types have no shares in common to match on.

        Examples
        --------
        >>> import quantmap
        >>> list(quantmap.load("english").stimuli(["majority", "false"], 1, "bird")["type"])
        ['majority', 'false']
        """
        from quantmap.ask.stimuli import Wanted, find_stimuli

        names = [types] if isinstance(types, str) else as_texts("types", types)
        ranges = {"share": share, "distinctiveness": distinctiveness}
        wanted = Wanted.checked(types=names, number=number, **ranges, match=match, seed=seed)
        return find_stimuli(self._answerer, wanted, None if kind is None else self._concept(kind))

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
        from quantmap.ask.generics import find_generics

        paths = [as_path("each file", file) for file in files]
        return find_generics(self._answerer, paths, encoding, Counter() if tally is None else tally)

    def which(self, feature: str, top: int = 15) -> list[Statement]:
        """List the norms' concepts that have a feature, the highest share first.

        Parameters
        ----------
        feature : str
            Such as `has_wings`, "have wings" or "are mammals and fly".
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
        answerer, own = self._answerer, self._answerer.own_labels
        name, negated = answerer.parser.predicate(_short(as_text("the feature", feature)))
        concepts = sorted({*self.concepts, *(own.concepts if own else ())})
        if answerer.table.spelling.is_english and (
            compound := ClaimReader(answerer.parser).predicate(feature)
        ):
            return kinds_that(answerer, concepts, compound, top)
        queries, answers = having(answerer, concepts, name, negated, top)
        return self._statements(queries, answers, normalise(feature) * negated)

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
            The columns of `predict` up to `confidence`, then `source` and `known`. A word with
            several senses is tagged in each, as in `crane_(machine)`.
        """
        from quantmap.ask.tables import as_table

        table, tagged = self._answerer.table, self._answerer.senses.tagged
        concepts, features = table.labels.concepts, table.features
        if own := self._answerer.own_labels:
            concepts = list(dict.fromkeys([*concepts, *own.concepts]))
        answers = self._answerer.ask(Queries.grid(concepts, features, given_relevant))
        named = Queries.grid(list(map(tagged, concepts)), features)
        source = np.where(answers.quantifier == NONE, "", answers.source)
        return as_table(named, answers, table.spelling).assign(source=source, known=answers.known)

    def suggest(
        self, number: int = 100, feature: str | None = None, concept: str | None = None
    ) -> pd.DataFrame:
        """Choose the unannotated pairs that are most worth annotating.

        Parameters
        ----------
        number : int, default=100
        feature : str, optional
            Choose the concepts on which to judge this feature, so as to teach it for the rest.
        concept : str, optional
            Choose the features on which to judge this word, likewise.

        Returns
        -------
        DataFrame
            `concept`, `feature`, a blank `quantifier` and a `question`. Filled in, it is norms.

        Examples
        --------
        >>> import quantmap
        >>> quantmap.load("english").suggest(40, feature="has sesamoid bones").shape
        (40, 4)
        """
        import pandas as pd

        from quantmap.ask.suggesting import suggest

        word = None if concept is None else self._concept(concept)
        wording = None if feature is None else _short(as_text("the feature", feature))
        pairs = suggest(self._answerer, number, wording, word)
        # The model's guess is left out, so that it cannot sway the annotator.
        questions = [question(self._answerer.table, *pair) for pair in pairs]
        spelling = self._answerer.table.spelling
        named = [(spelling.concept(name), spelling.feature(said)) for name, said in pairs]
        return pd.DataFrame(named, columns=["concept", "feature"]).assign(
            quantifier="", question=questions
        )

    def evaluate(
        self,
        norms: Norms | str | os.PathLike[str] | pd.DataFrame,
        given_relevant: bool | None = None,
        types: Mapping[str, str] | str | os.PathLike[str] | None = None,
    ) -> Evaluation:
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
        from quantmap.ask.scoring import evaluate
        from quantmap.datasets.norms import find_file, read_merged
        from quantmap.norms.feature_types import read_feature_types
        from quantmap.norms.norms import Norms

        if isinstance(types, str | os.PathLike):
            types = read_feature_types(find_file(types))
        kinds = {normalise(feature): kind for feature, kind in (types or {}).items()}
        if not isinstance(norms, Norms):
            norms = read_merged([norms], general={"labels": self._answerer.table.spelling.labels})
        return evaluate(self._answerer, norms, given_relevant, kinds)

    def _concept(self, word: str, context: str | None = None) -> str:
        if not as_text("the word", word).strip():
            raise QuantmapError("name a word")
        concept = self._answerer.concept(_short(word))
        if as_text("context", context or "").strip() and "(" not in word:
            return str(self._answerer.senses.by_context([concept], [context or ""])[0])
        return concept

    def _statements(self, queries: Queries, answers: Answers, denial: str = "") -> list[Statement]:
        """About senses that are already chosen. One is tagged wherever its word alone would be
        taken otherwise, so that asking about the statement gives the statement."""
        answerer = self._answerer
        is_other = answerer.settle(queries).concepts != queries.concepts
        names = np.where(is_other, each(answerer.senses.tagged, queries.concepts), queries.concepts)
        queries = replace(queries, features=np.where(queries.negated, denial, queries.features))
        return [
            Statement(**fields) for fields in statement_fields(answerer, queries, answers, names)
        ]

    def _each(self, is_generic: bool, given: Any, context: str | None, *options: Any) -> Any:
        texts = [given] if isinstance(given, str) else as_texts("the sentences", given)
        context = as_text("context", context or "")
        results = ask_sentences(self._answerer, texts, is_generic, context, *options)
        if not isinstance(given, str):
            from quantmap.ask.tables import of_sentences

            return of_sentences(texts, results, "acceptable" if is_generic else "probability")
        if isinstance(results[0], QuantmapError):
            raise results[0]
        return results[0]


def _short(name: str) -> str:
    if len(name) > LONGEST_NAME:
        raise QuantmapError(too_long(name))
    return name
