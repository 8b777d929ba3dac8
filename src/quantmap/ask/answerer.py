"""The one path from pairs to answers, which every question takes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from quantmap.ask.answers import NONE, REFUSED, Answers, Component, first_answers
from quantmap.ask.choosing import Senses
from quantmap.ask.components import (
    Labelled,
    by_kinds,
    doubting_kinds,
    filled_in,
    refuse_people,
    refusing,
)
from quantmap.ask.kinds import Kinds
from quantmap.ask.queries import Queries, each, no_notes
from quantmap.core.arrays import objects, places
from quantmap.core.errors import QuantmapError
from quantmap.core.held import Held
from quantmap.language.inflection import Forms
from quantmap.language.names import names_a_kind, normalise
from quantmap.language.parsing import Parser, Verbatim
from quantmap.model.labels import Labels
from quantmap.model.table import Table

if TYPE_CHECKING:
    from quantmap.ask.embedding import QueryEmbedder
    from quantmap.ask.teaching import Teacher
    from quantmap.llm.labeller import Labeller
    from quantmap.mapping.kriging.filling import Filled
    from quantmap.model.fitted import Fitted
    from quantmap.norms.norms import Norms

BLANK = "a pair needs both a concept and a feature"


@dataclass(frozen=True)
class Answerer:
    table: Table
    open_fitted: Callable[[], "Fitted"]  # called only when labels do not answer
    read_norms: Callable[[], "Norms"]  # those that it was trained on, for scoring it
    open_filled: Callable[[], "Filled"]  # of a large table, which may be had without the rest
    further: Sequence[Any] = ()  # sources of words that the model lacks
    definitions: Mapping[str, str] = field(default_factory=dict)
    added: "Norms | None" = None  # a user's own, which win
    allow_groups: bool = False
    labeller: "Labeller | None" = None  # a language model, for what is not known

    @classmethod
    def of(cls, fitted: "Fitted", *options: Any) -> "Answerer":
        filled: Any = getattr(fitted.method, "filled", None)
        return cls(fitted.table, Held(fitted), fitted.read_norms, Held(filled), *options)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the cached parts, which hold closures."""
        return type(self), tuple(getattr(self, each.name) for each in fields(self))

    def read(
        self,
        concepts: Iterable[str],
        features: Iterable[str],
        contexts: Any = "",
        given_relevant: Any = False,
    ) -> Queries:
        """Pairs as they were typed."""
        typed = Queries.of(each(normalise, concepts), each(normalise, features), given_relevant)
        names, predicates = (
            each(self._named, typed.concepts),
            each(self.parser.predicate, typed.features),
        )
        features, negated = (
            objects(p[0] for p in predicates),
            np.array([p[1] for p in predicates], bool),
        )
        notes = each(_how_read, zip(typed.concepts, names, negated & False, strict=True))
        notes += each(_how_read, zip(typed.features, features, negated, strict=True))
        refusals = objects([(), (BLANK,)])[((names == "") | (features == "")) * 1]
        queries = Queries(names, features, negated, typed.given_relevant, notes, refusals)
        return self.settle(queries, contexts)

    def concept(self, phrase: str) -> str:
        """In the sense of its tag, or else its usual one."""
        return self.senses.untagged(self._named(normalise(phrase)))

    def _named(self, name: str) -> str:
        return name if name in self.definitions else self.parser.concept(name)

    def settle(self, queries: Queries, contexts: Any = "") -> Queries:
        """Each word in the sense that its tag, or else its context, or else its feature suggests."""
        contexts = each(str.strip, np.broadcast_to(np.array(contexts, object), len(queries)))
        concepts, has_context = queries.concepts.copy(), contexts != ""
        try:
            concepts[has_context] = self.senses.by_context(
                concepts[has_context], contexts[has_context]
            )
        except QuantmapError as error:  # with no encoder, only words with one sense can go on
            is_open = has_context & each(
                lambda name: len(self.senses.of(name, True)) > 1, concepts
            ).astype(bool)
            queries = replace(
                queries, refusals=np.where(is_open, objects([(str(error),)]), queries.refusals)
            )
        concepts[~has_context] = self.senses.by_feature(
            queries.take(~has_context), self.labelled, self.own_answers
        )
        return replace(queries, concepts=each(self.senses.untagged, concepts))

    def ask(self, queries: Queries, use_labels: bool = True) -> Answers:
        """Without `use_labels`, the model's own labels are passed over where it can predict."""
        answers = self.own_answers(queries, use_labels)
        if self.labeller:
            from quantmap.ask.consulting import consult

            is_open = ~answers.known & (answers.source != REFUSED)
            if is_open.any():
                found = consult(self, self.labeller, queries.take(is_open), answers.take(is_open))
                answers.notes[is_open] = objects([()])
                answers.put(is_open, found)
        negated = queries.negated & (answers.quantifier != NONE)
        answers.put(negated, answers.take(negated).opposite(self.table.weights))
        return answers.noted(queries.notes)

    def own_answers(
        self, queries: Queries, use_labels: bool = True, with_exceptions: bool = True
    ) -> Answers:
        """What one answer needs to know of others: no language model, and negation left aside.
        Without exceptions, a general kind is taken as its usual members are."""
        labels = self._labels if use_labels or self.table.predicts_labels else self._labels[:-1]
        components: list[Component] = [lambda asked: refusing(asked.refusals), *labels]
        if self.table.spelling.is_english and not self.allow_groups:
            components.append(self._refuse_people)
        named = self._by_synonym(replace(queries, notes=no_notes(len(queries))))
        ask = partial(first_answers, [*components, self._filled_in, self._inferred])
        found = ask(named)
        if with_exceptions and labels is self._labels:
            found = self.kinds.borne_out(named, found, ask)
        return found.noted(named.notes)

    def labelled(self, queries: Queries) -> Answers:
        """From labels alone, which needs no vectors. Negation is left aside."""
        return first_answers(self._labels, self._by_synonym(queries))

    def _by_synonym(self, queries: Queries) -> Queries:
        if not self.table.synonyms:
            return queries
        names = each(self.senses.labelled_as, queries.concepts)
        notes, other = queries.notes.copy(), names != queries.concepts
        notes[other] += each(
            lambda pair: _how_read((pair[0], pair[1], False)),
            zip(queries.concepts[other], names[other], strict=True),
        )
        return replace(queries, concepts=names, notes=notes)

    def _filled_in(self, queries: Queries) -> Answers:
        def is_passed_on(feature: str) -> bool:  # the user's labels or the taxonomy may know better
            is_taught = bool(self.own_labels and feature in self.own_labels.features)
            is_kind = table.knows_modifiers and names_a_kind(feature)
            return (is_taught or is_kind) and not self._failure

        answers, table = Answers.blank(len(queries)), self.table
        rows = np.flatnonzero(places(table.judged, queries.features) >= 0)
        rows = rows[places(table.concepts, queries.concepts[rows]) >= 0]
        if len(rows := rows[~each(is_passed_on, queries.features[rows]).astype(bool)]):
            answers.put(rows, filled_in(self.filled, table.weights, queries.take(rows)))
        return answers

    def _refuse_people(self, queries: Queries) -> Answers:
        answers = refuse_people(queries)
        refused = answers.source != ""
        found = self.labelled(queries.take(refused))
        rows = np.flatnonzero(refused)[found.quantifier != NONE]
        answers.notes[rows] = objects([()])
        return answers.put(rows, found.take(found.quantifier != NONE))

    def _inferred(self, queries: Queries) -> Answers:
        """What needs the vectors. If they cannot be had, labelled pairs are still answered."""
        if self._failure:
            return Answers.blank(len(queries)).noted(objects([(str(self._failure),)]))
        from quantmap.ask.predicting import predicted

        components: list[Component] = [partial(predicted, self.embedder)]
        if self.teacher and (modifiers := self.fitted.modifiers):
            from quantmap.ask.modifying import Modified

            modified = Modified(
                modifiers, self.table, self.teacher, self.senses.split, self.own_answers
            )
            entailed = partial(by_kinds, self.table.weights, self.definitions)
            components = [modified, entailed, partial(doubting_kinds, components[0], self.table)]
        return first_answers(components, queries)

    @cached_property
    def fitted(self) -> "Fitted":
        return self.open_fitted()

    @cached_property
    def filled(self) -> "Filled":
        return self.open_filled()

    @cached_property
    def _failure(self) -> QuantmapError | None:
        """Why the fitted model cannot be had."""
        try:
            _ = self.fitted
        except QuantmapError as error:
            return error
        return None

    @cached_property
    def embedder(self) -> "QueryEmbedder":
        from quantmap.ask.embedding import QueryEmbedder

        return self.teacher or QueryEmbedder(self.fitted, self.further, self.definitions)

    @cached_property
    def teacher(self) -> "Teacher | None":
        """Only a model of a large table learns from added norms as it is asked."""
        from quantmap.ask.teaching import Teacher
        from quantmap.mapping.kriging.process import Kriging

        if not isinstance(method := self.fitted.method, Kriging):
            return None
        return Teacher(self.fitted, self.further, self.definitions, method, self.own_labels)

    @cached_property
    def parser(self) -> Parser:
        table, forms = self.table, (self.table.concept_forms, self.table.feature_forms)
        subjects, predicates = (
            {name: Forms(*pair) for name, pair in each.items()} for each in forms
        )
        own = self.own_labels.concepts if self.own_labels else ()
        concepts, features = (
            [*table.labels.concepts, *own, *table.synonyms],
            [*table.features, *table.judged],
        )
        kind = Parser if table.spelling.is_english else Verbatim
        return kind.of(subjects, predicates, concepts, features, table.wordings)

    @cached_property
    def senses(self) -> Senses:
        return Senses(self.table, self.own_labels, self.definitions, lambda: bool(self._failure))

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds(self.table, self.own_labels)

    @cached_property
    def own_labels(self) -> Labels | None:
        """The added norms, read as questions are, so that a label is found however it was worded."""
        if not self.added:
            return None
        from quantmap.ask.adding import as_labels

        return as_labels(self.added, replace(self, added=None))

    @cached_property
    def _labels(self) -> list[Component]:
        return [
            Labelled(each, self.table.weights, self.table.spelling.is_english)
            for each in (self.own_labels, self.table.labels)
            if each
        ]


def _how_read(names: tuple[str, str, bool]) -> tuple[str, ...]:
    typed, read, negated = names
    return (f"{typed} is answered as {'the opposite of ' * bool(negated)}{read}",) * (typed != read)
