"""Training a model on all of some norms."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from quantmap.context.examples import Modifiers, shared_examples
from quantmap.core.errors import QuantmapError
from quantmap.core.held import Held
from quantmap.english.embedders import Definitions, Glosses
from quantmap.evaluation.coverage import check_coverage
from quantmap.language.lookup import EXACT
from quantmap.language.spelling import ENGLISH
from quantmap.mapping.imputation import impute
from quantmap.mapping.kriging.process import Kriging
from quantmap.mapping.method import FOLDER, Method, Training, find_method
from quantmap.mapping.options import Options
from quantmap.mapping.thresholding import QuantifierThresholds
from quantmap.model.fitted import Fitted
from quantmap.model.labels import Labels
from quantmap.model.table import Table
from quantmap.norms.norms import Norms
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.embedder import Embedder, concept_vectors, feature_vectors
from quantmap.vectors.word_vectors import MIN_FREQUENCY

log = logging.getLogger(__name__)


def fit_model(
    norms: Norms,
    sources: Mapping[str, Embedder],
    method: str,
    options: Options,
    min_frequency: int = MIN_FREQUENCY,
    language: str = ENGLISH,
) -> Fitted:
    """Concepts with a vector in at least one space are trained on. The rest are reported."""
    kind = find_method(method)
    kind.check(norms)
    if not sources and kind.uses_vectors and not kind.reads_wording:
        raise QuantmapError(f"the method {method} needs vectors: name at least one source of them")
    sources = {name: source._in(language) for name, source in sources.items()}
    vectors = {}
    for name, source in sources.items():
        vectors[name], matches = concept_vectors(source, norms.concepts)
        by_rule: dict[str, list[str]] = {}
        for concept, found in zip(norms.concepts, matches, strict=True):
            by_rule.setdefault(found.rule, []).append(concept)
        for rule, names in by_rule.items():
            if rule != EXACT:
                log.info(f"{name}: {rule}: {_some(names)}")
        check_coverage(name, source, norms.concepts, matches)
    concepts = Embedded(norms.concepts, vectors)
    covered = concepts.is_placed()
    usable_norms = norms.about(np.array(norms.concepts)[covered])
    if left_out := sorted(set(norms.concepts) - set(usable_norms.concepts)):
        pairs = len(norms) - len(usable_norms)
        log.warning(
            f"left out, with their {pairs:,} pairs, for want of a vector: {_some(left_out)}"
        )

    concepts = concepts.take(usable_norms.concepts)
    features = _embed_features(sources, kind._features_of(usable_norms))
    training = _training(usable_norms, concepts, features, sources, options)
    # The labels and the modifiers come before the method, so as not to need their memory beside it.
    labels = Labels.of(norms)
    is_defined = next(iter(sources.values()), None) in (Definitions(), Glosses())
    with threadpool_limits(1):
        on_shared = shared_examples(usable_norms).fit() if norms.restricted and is_defined else None
        fitted, thresholds, completed = _fit(kind, training)
        modifiers = None
        if on_shared and isinstance(fitted, Kriging):
            modifiers = Modifiers.fit(usable_norms, on_shared, fitted, features)
    return Fitted(
        Path(method).stem if Path(method).parent == FOLDER else method,
        fitted,
        thresholds,
        modifiers,
        Table.of(
            norms,
            usable_norms,
            completed,
            modifiers is not None,
            isinstance(fitted, Kriging),
            language,
            labels,
        ),
        Held(norms),
        concepts,
        features,
        sources,
        min_frequency,
    )


def refit_without(model: Fitted, held_out: Collection[str]) -> Fitted:
    """The model trained again, from its stored vectors, as if these concepts had no labels."""
    norms, kind = model.norms.about(set(model.concepts.names) - set(held_out)), type(model.method)
    concepts, features = (
        model.concepts.take(norms.concepts),
        model.features.take(kind._features_of(norms)),
    )
    components = int(model.method.choices().get("components", 0)) or "auto"
    training = _training(
        norms, concepts, features, model.sources, Options.checked(components=components)
    )
    method, thresholds, completed = _fit(kind, training)
    # What modifiers do was learnt with the held-out concepts' labels, so it is left out.
    table = replace(
        Table.of(norms, norms, completed, False, kind is Kriging, model.table.spelling.language),
        predicts_labels=model.table.predicts_labels,
    )
    parts = method, thresholds, None, table, Held(norms), concepts, features
    return Fitted(model.method_name, *parts, model.sources, model.min_frequency)


def _training(
    norms: Norms,
    concepts: Embedded,
    features: Embedded,
    sources: Mapping[str, Embedder],
    options: Options,
) -> Training:
    claims = next((cache(s.claims) for s in sources.values() if isinstance(s, Definitions)), None)
    features = replace(features, embed=partial(_embed_features, sources))
    return Training(norms, replace(impute(concepts, concepts), claims=claims), features, options)


def _embed_features(sources: Mapping[str, Embedder], names: list[str]) -> Embedded:
    return Embedded(names, {k: feature_vectors(source, names) for k, source in sources.items()})


def _fit(
    kind: type[Method], training: Training
) -> tuple[Method, QuantifierThresholds | None, np.ndarray]:
    """Also returns the shares of the concepts x main features: the gold, or else the prediction."""
    norms = training.norms
    # One thread, so that the same inputs give the same model whatever the machine's cores.
    with threadpool_limits(1):
        method = kind.fit(training)
        thresholds = QuantifierThresholds.fit(method, training)
        shares = norms.matrix(norms.concepts, norms.main_features, np.nan)
        if (gaps := np.isnan(shares)).any():
            predicted = method.predict(
                training.concepts, training.features.take(norms.main_features)
            )
            shares = np.where(gaps, predicted.overall.share.clip(0, 1), shares)
    return method, thresholds, shares.astype(np.float32)


def _some(concepts: list[str]) -> str:
    more = ", ..." if len(concepts) > 5 else ""
    return f"{len(concepts):,} concept{'s' * (len(concepts) > 1)} ({', '.join(concepts[:5])}{more})"
