"""A model's answers for some concepts x features, as a table with a row for each cell."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from quantmap.core.errors import QuantmapError
from quantmap.mapping.thresholding import assign_quantifiers
from quantmap.model.query import QueryEmbedder
from quantmap.norms.norms import Norms
from quantmap.quantifiers.scale import PROBABILITIES, QUANTIFIERS
from quantmap.quantifiers.scoring import ENTAILED

ANNOTATED, MODEL_LABELLED, PREDICTED = "annotated", "annotated (model-labelled)", "predicted"
# Cells predicted at once, which bounds memory.
BLOCK_CELLS, BLOCK_FEATURES = 700_000, 3000


def predict_cells(
    query: QueryEmbedder, concepts: Sequence[str], features: Sequence[str], given_relevant: bool
) -> pd.DataFrame:
    """A row for each (concept, feature) given. One that has no answer has the quantifier -1."""
    fitted = query.fitted
    table = pd.DataFrame({"concept": concepts, "feature": features})
    embedded, notes = query.concepts(list(table["concept"].unique()))
    names, seen = list(table["feature"].unique()), set(fitted.features.names)
    asked = query.features([f for f in names if f in seen or fitted.method.reads_wording])
    rows = pd.Index(embedded.names).get_indexer(table["concept"])
    columns = pd.Index(asked.names).get_indexer(table["feature"])

    values = np.full((len(table), 3 + len(QUANTIFIERS)), np.nan)
    height = BLOCK_CELLS // max(1, min(len(asked), BLOCK_FEATURES))
    cells = np.flatnonzero((rows >= 0) & (columns >= 0))
    blocks = rows[cells] // height * len(asked) + columns[cells] // BLOCK_FEATURES
    for block in (cells[blocks == number] for number in np.unique(blocks)):
        (some, row), (others, column) = (
            np.unique(places[block], return_inverse=True) for places in (rows, columns)
        )
        prediction = fitted.method.predict(
            embedded.take(embedded.names[i] for i in some),
            asked.take(asked.names[i] for i in others),
        )
        answer = prediction.answer(given_relevant)
        quantifiers, probabilities = assign_quantifiers(answer, fitted.thresholds)
        parts = answer.share.clip(0, 1), quantifiers, prediction.ranking(), probabilities
        values[block] = np.column_stack([part[row, column] for part in parts])

    table[["share", "quantifier", "salience", *PROBABILITIES]] = values
    table["quantifier"] = table["quantifier"].fillna(-1).astype(int)
    how = "answered from its wording"
    if not fitted.method.reads_wording:
        how = f"{fitted.method_name} cannot answer"
    on_concept = table["concept"].map({name: "; ".join(said) for name, said in notes.items()})
    on_feature = table["feature"].map(
        {f: "" if f in seen else f"; {f} was not seen in training: {how}" for f in names}
    )
    note = on_concept + on_feature.where(rows >= 0, "")
    return table.assign(source=PREDICTED, note=note.str.removeprefix("; "))


def grid(
    query: QueryEmbedder, concepts: list[str], features: list[str], given_relevant: bool = False
) -> pd.DataFrame:
    """Every concept x feature, concept by concept, with the gold where there is one."""
    rows = [concept for concept in concepts for _ in features]
    table = predict_cells(query, rows, features * len(concepts), given_relevant)
    return _with_annotations(table, query.fitted.norms)


def answered(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that have an answer. If none has, the reason is an error."""
    if (table["quantifier"] < 0).all():
        raise QuantmapError(table["note"].iloc[0])
    return table[table["quantifier"] >= 0].fillna({"salience": 0})


def _with_annotations(table: pd.DataFrame, norms: Norms) -> pd.DataFrame:
    """Annotated pairs take their gold values, and the annotators' votes as probabilities."""
    gold = table[["concept", "feature"]].merge(norms.pairs, how="left")
    known = gold["share"].notna().to_numpy()
    gold, table = gold[known], table.copy()
    quantifiers = gold["quantifier"].to_numpy(int)
    votes = np.array([gold["labels"].str.count(rf"\b{q}\b").to_numpy(float) for q in QUANTIFIERS]).T
    votes += (votes.sum(axis=1, keepdims=True) == 0) * np.eye(len(QUANTIFIERS))[quantifiers]
    table.loc[known, PROBABILITIES] = votes / votes.sum(axis=1, keepdims=True)
    table.loc[known, "share"] = gold["share"].to_numpy()
    table.loc[known, "quantifier"] = quantifiers
    table.loc[known, "source"] = np.where(gold["model_labelled"], MODEL_LABELLED, ANNOTATED)
    table.loc[known, "note"] = ""
    return table


def named(table: pd.DataFrame) -> pd.DataFrame:
    """With quantifiers as words, and how sure each answer is: the chance that it is true."""
    quantifiers = table["quantifier"].to_numpy()
    confidence = (table[PROBABILITIES].to_numpy() * ENTAILED[quantifiers]).sum(axis=1)
    return table.assign(quantifier=np.array([*QUANTIFIERS, ""])[quantifiers], confidence=confidence)
