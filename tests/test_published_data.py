"""The facts that the paper and an independent replication report of the real data."""

import re

import numpy as np
import pandas as pd
import pytest

import quantmap
from quantmap.datasets.sources import locate_all
from quantmap.english.groups import is_people
from quantmap.evaluation.held_out import hold_out
from quantmap.evaluation.measures import pooled
from quantmap.language.claims import ClaimReader
from quantmap.language.inflection import concept_forms, predicate_forms
from quantmap.language.parsing import Parser
from quantmap.language.statements import statement
from quantmap.mapping.method import Training, find_method
from quantmap.mapping.options import Options
from quantmap.norms.gold import Gold
from quantmap.norms.reading import NormFile, read_set
from quantmap.quantifiers.scale import MOST, NO
from quantmap.report.paper import GOLD_COSINES
from quantmap.vectors.embedded import Embedded
from quantmap.vectors.files import read_arrays, read_vectors
from quantmap.vectors.space import unit_rows

QMR, AD = "mcrae-quantified-majority_no_header.txt", "herbelot_iwcs13_data_standard_format.txt"


def sizes(norms):
    return len(norms), len(norms.concepts), len(norms.features)


@pytest.fixture(scope="module")
def merged(mirror):
    return quantmap.read_norms(mirror / QMR, mirror / AD)


def test_qmr(mirror):
    qmr = quantmap.read_norms(mirror / QMR)
    assert sizes(qmr) == (6156, 541, 2172)
    assert qmr.agreement() == pytest.approx(0.630, abs=5e-4)


def test_ad(mirror):
    ad = quantmap.read_norms(mirror / AD)
    assert sizes(ad) == (72 * 54, 72, 54) and ad.agreement() is None
    assert [r.concept for r in ad.remarks if "in conflict" in r.what] == ["donkey"] * 6


def test_merged(merged):
    assert sizes(merged)[1:] == (555, 2193)
    overlaps = [remark for remark in merged.remarks if "set labels" in remark.what]
    assert (len(overlaps), sum("differently" in remark.what for remark in overlaps)) == (163, 74)


def test_herbelots_own_file_differs_from_the_copy_in_donkey_and_a_name(mirror):
    own, copy = (quantmap.read_norms(mirror / name).table() for name in ("animal-dataset.txt", AD))
    both = own.merge(copy, on=["concept", "feature"])
    assert len(own) == 72 * 54 and set(own["concept"]) ^ set(copy["concept"]) == {
        "bat",
        "bat_(animal)",
    }
    assert set(both["concept"][both["quantifier_x"] != both["quantifier_y"]]) == {"donkey"}


def test_the_pinned_google_news_rows_are_the_real_ones(mirror, tmp_path):
    space = read_arrays(*locate_all("pinned:google-news", "vectors", folder=tmp_path))
    cat, dog = unit_rows(space.vectors[[space.index["cat"], space.index["dog"]]])
    assert cat @ dog == pytest.approx(0.76, abs=0.005)


def test_forbes_and_coda(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("QUANTMAP_CACHE", str(tmp_path))
    train, test, coda = (
        quantmap.read_norms(f"pinned:{n}") for n in ("forbes-train", "forbes-test", "coda")
    )
    assert len({*train.concepts, *test.concepts}) == len(train.concepts) + len(test.concepts) == 514
    assert len(test) + len(test.remarks) == 50 * len(test.concepts) and set(test.shares) == {0, 1}
    assert sizes(coda) == (521 * 11, 521, 11)
    np.testing.assert_allclose(coda.table().groupby("concept")["share"].sum(), 1, atol=1e-6)


@pytest.mark.slow
def test_the_merged_model_keeps_its_training_labels(merged, mirror):
    model = quantmap.train(merged, mirror / "GoogleNews-vectors-negative300-short-onlyspaces.txt")
    gold = merged.about(model.concepts).table().query("quantifier in ('no', 'all')")
    shares = model.predict(gold[["concept", "feature"]].to_numpy())["share"].to_numpy()
    is_right = (shares > 0.5) == (gold["quantifier"] == "all")
    assert is_right.groupby(gold["quantifier"]).mean().min() >= 0.95
    assert is_right[gold["feature"] == "a_bird"].mean() >= 0.95


def test_gold_cosines_are_near_the_papers(merged):
    for pair, printed in GOLD_COSINES.items():
        first, second = unit_rows(merged.matrix(pair, merged.features))
        assert first @ second == pytest.approx(printed, abs=0.055)


def test_counts_out_of_a_maximum(mirror):
    leuven = quantmap.read_norms(mirror / "artifact_exemplar_features_sum.csv", maximum=4)
    assert sizes(leuven) == (166 * 1295 - 1, 166, 1295) and len(leuven.remarks) == 1
    assert sizes(quantmap.read_norms(mirror / "CONCS_FEATS_concstats_brm.txt", maximum=30))[1:] == (
        541,
        2526,
    )


def test_the_replications_splits_under_its_protocol(mirror, beside_mirror):
    splits = pd.read_csv(beside_mirror("reference/dernoncourt-qmr-splits.tsv"), sep="\t")
    space = read_vectors(mirror / "GoogleNews-vectors-negative300-short-onlyspaces.txt")
    norms = read_set("qmr", NormFile(mirror / QMR), Gold(gold="mean", kind="zero"))
    assert len(norms) == 6187
    norms = norms.about(space.words)
    assert len(norms.concepts) == 515
    vectors = space.vectors[[space.index[concept] for concept in norms.concepts], :299]
    concepts, features = Embedded(norms.concepts, {"v": vectors}), Embedded(norms.features, {})
    everything, found = Training(norms, concepts, features, Options(components=20)), []

    class Unnamed(find_method("plsr")):
        is_baseline = True  # spares five more fits a split, for thresholds that are not scored here

    for test in splits["test_concepts"].str.split():
        train = sorted(set(norms.concepts) - set(test))
        found.append(pooled(hold_out(Unnamed, everything, train, sorted(test), None)["pairs"]))
    np.testing.assert_allclose(found, splits["spearman"], atol=0.005, rtol=0)


def test_every_real_feature_makes_a_statement_that_reads_back(merged):
    forms = {f: predicate_forms(s) for f, s in merged.pairs[["feature", "spelling"]].to_numpy()}
    cat = concept_forms("cat")
    reader = ClaimReader(Parser.of({"cat": cat}, forms))
    assert len(forms) == 2193
    for feature, predicate in forms.items():
        plural, singular = statement(MOST, cat, predicate), statement(NO, cat, predicate)
        assert not re.search(
            r"_|\beg\b|cats (is|has|does|an?|are an?) |cat (are|have) ", plural + singular
        )
        assert predicate.singular != predicate.plural or feature.startswith(("cannot", "will"))
        for sentence in (plural, singular):
            reading = reader.read(sentence).pair
            assert reading.concept == "cat"
            assert reading.negated or set(forms[reading.feature]) & set(predicate), sentence


def test_no_concept_of_the_papers_norms_is_taken_for_people(mirror):
    concepts = quantmap.read_norms("pinned:qmr", "pinned:ad").concepts
    assert len(concepts) > 500 and list(filter(is_people, concepts)) == []
