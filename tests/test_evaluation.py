"""Measures against other libraries, and that nothing is learnt from test concepts."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import world
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.stats import multivariate_normal, spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from quantmap.evaluation import measures
from quantmap.evaluation.held_out import hold_out
from quantmap.evaluation.intervals import weighted_spearman
from quantmap.evaluation.runs import LLM_METHODS
from quantmap.evaluation.simulation import labels_saved, simulate
from quantmap.evaluation.splits import Trial, divide, scaled_size
from quantmap.mapping.calibration import Calibration
from quantmap.mapping.gp.adam import train_networks
from quantmap.mapping.gp.likelihood import Block
from quantmap.mapping.gp.process import GAMMA, KernelWeights, feature_kernels
from quantmap.mapping.gp.similarity import Wordings, affinities
from quantmap.mapping.gp.solver import fit_process
from quantmap.mapping.kernels import rbf
from quantmap.mapping.method import Training, find_method, method_names
from quantmap.mapping.thresholding import QuantifierThresholds
from quantmap.quantifiers import scoring
from quantmap.quantifiers.scale import PROBABILITIES
from quantmap.quantifiers.thresholds import apply_thresholds, fit_thresholds
from quantmap.report.paper import TABLE_8
from quantmap.vectors.covariates import Covariates
from quantmap.vectors.embedded import Embedded

TEST = ["bus", "cat", "owl", "saw"]
TRAIN = sorted(set(world.CONCEPTS) - set(TEST))


@pytest.fixture
def everything(norms):
    table, random = world.vectors(), np.random.default_rng(0)
    concepts = Embedded(
        norms.concepts, {"v": np.array([table[c] for c in norms.concepts], np.float32)}
    )
    wording = random.normal(size=(len(norms.features), 12)).astype(np.float32)
    return Training(norms, concepts, Embedded(norms.features, {"v": wording}))


def test_the_papers_table_8_scores_0_594():
    assert TABLE_8.sum() == 594
    assert scoring.precision(TABLE_8) == pytest.approx(0.594, abs=5e-4)
    assert scoring.true_share(TABLE_8) == pytest.approx(0.717, abs=5e-4)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 4)), min_size=1, max_size=15))
def test_the_threshold_search_is_exact(pairs):
    shares, gold = np.array(pairs).T

    def total(thresholds):
        return scoring.SCORES[apply_thresholds(shares, np.array(thresholds)), gold].sum()

    every = itertools.combinations_with_replacement(np.arange(-0.5, 6), 4)
    assert total(fit_thresholds(shares, gold)) == pytest.approx(max(map(total, every)))


@given(st.integers(0, 999))
def test_correlations_agree_with_scipy(seed):
    random = np.random.default_rng(seed)
    x, y, weights = random.integers(5, size=(3, 60))
    assert measures.spearman(x, y) == pytest.approx(spearmanr(x, y)[0])
    repeated = spearmanr(x.repeat(weights), y.repeat(weights))[0]
    assert weighted_spearman(x, y, weights[:, None])[0] == pytest.approx(repeated, abs=1e-6)
    pairs = pd.DataFrame({"predicted": x, "gold": y, "feature": np.arange(60) % 2})
    halves = [spearmanr(x[half::2], y[half::2])[0] for half in (0, 1)]
    assert measures.within_feature(pairs) == pytest.approx(np.mean(halves))


def test_calibration_error_and_applicability_by_hand():
    pairs = pd.DataFrame(
        [[0.9, 0, 0, 0, 0.1]] * 2 + [[0.4, 0, 0, 0, 0.6]] * 2, columns=PROBABILITIES
    )
    found = measures.of_top_quantifier(pairs.assign(gold_quantifier=[0, 4, 4, 4]))
    assert found == pytest.approx(
        {"all_precision": 1, "all_recall": 2 / 3, "calibration_error": 0.4}
    )
    pairs = pd.DataFrame({"gold": [0, 0, 0.5, 0.75, 1], "predicted": [0, 0.6, 9, 0.5, 1]})
    found = measures.of_applicability(pairs.assign(quantifier=[0, 2, 4, 1, 4]))
    assert (found["auc"], found["false_affirmed"], found["true_affirmed"]) == (0.75, 0.5, 0.5)


def test_splits_are_seeded_sized_and_shared():
    concepts = sorted(world.CONCEPTS)
    splits = [divide(Trial("split", number), concepts, 8, 1, []) for number in range(5)]
    assert all(len(test) == 8 and sorted(train + test) == concepts for train, test in splits)
    assert len({tuple(test) for _, test in splits}) == 5
    assert divide(Trial("split", 0), concepts[::-1], 8, 1, []) == splits[0]
    train, test = divide(Trial("curve", 0, 0.5), concepts, 8, 1, [])
    assert test == splits[0][1] and len(train) == 12
    assert scaled_size(141, 541, 515) == 134


@pytest.mark.parametrize("method", method_names())
def test_no_method_is_swayed_by_test_labels(everything, method):
    """Nor by which features the test concepts have, nor by one another's vectors."""
    if method in LLM_METHODS:
        names = everything.concepts.names, everything.features.names
        said = Covariates(*names, np.random.default_rng(0).random((*map(len, names), 3)))
        everything = replace(everything, concepts=replace(everything.concepts, covariates=said))
    pairs = everything.norms.pairs.copy()
    is_test = pairs["concept"].isin(TEST)
    pairs.loc[is_test, "quantifier"] = (pairs["quantifier"] + 2) % 5
    pairs["share"] = everything.norms.weights.array()[pairs["quantifier"]]
    pairs = pairs[(pairs["concept"] != "saw") | (pairs["feature"] != "a_tool")]
    vectors = everything.concepts.vectors["v"].copy()
    vectors[everything.concepts.names.index("saw")] *= -9
    altered = replace(
        everything,
        norms=replace(everything.norms, pairs=pairs.reset_index(drop=True)),
        concepts=replace(everything.concepts, vectors={"v": vectors}),
    )
    first, second = (
        hold_out(find_method(method), t, TRAIN, TEST, None)["pairs"].query("concept != 'saw'")
        for t in (everything, altered)
    )
    assert (first["gold"] != second["gold"]).all()
    columns = ["predicted", "quantifier", *PROBABILITIES]
    pd.testing.assert_frame_equal(first[columns], second[columns])


def test_baselines_by_hand(everything):
    def predicted(method):
        pairs = hold_out(find_method(method), everything, TRAIN, TEST, None)["pairs"]
        return pairs.set_index(["concept", "feature"])["predicted"]

    assert predicted("feature_mean")["owl", "flies"] == pytest.approx(0.95 / 2)
    assert predicted("feature_mode")["owl", "is_blind"] == 0.05
    assert (
        predicted("feature_mode")["owl", "likes_owls"]
        == everything.norms.about(TRAIN).shares.mean()
    )
    assert predicted("feature_mean_by_set")["owl", "flies"] == pytest.approx(0.95)
    assert predicted("plsr_imputed")["owl", "is_black"] == pytest.approx(0.35)
    assert predicted("nearest")["owl", "flies"] == 0.95
    assert predicted("plsr")["owl", "likes_owls"] == 0


@pytest.mark.parametrize(("exact_pairs", "has_vectors"), [(0, True), (7000, True), (0, False)])
def test_each_solver_equals_the_textbook_formula(everything, monkeypatch, exact_pairs, has_vectors):
    if not has_vectors:
        concepts, features = (
            replace(e, vectors={}) for e in (everything.concepts, everything.features)
        )
        everything = replace(everything, concepts=concepts, features=features)
    monkeypatch.setattr("quantmap.mapping.gp.solver.EXACT_PAIRS", exact_pairs)
    monkeypatch.setattr("quantmap.mapping.gp.similarity.BLOCK", 16)
    monkeypatch.setattr("quantmap.mapping.gp.solver.FOLD_TOLERANCE", 1e-5)
    norms = everything.norms
    target = (norms.shares - norms.shares.mean()) / norms.shares.std()
    process, held_out = fit_process(everything, target[:, None])
    rows, columns, weights = process.rows, process.columns, process.weights
    main_effect, interaction = feature_kernels(
        weights, *Wordings.of(process.features, everything.features)
    )
    near = weights.spaces[0] * rbf(process.concepts.cosines(everything.concepts)[0], GAMMA)
    match = affinities(
        process.concepts, everything.concepts, process.features, everything.features
    )[0, rows, columns]
    kernel = (
        main_effect[columns][:, columns] + interaction[columns][:, columns] * near[rows][:, rows]
    )
    kernel += weights.affinity[0] * np.outer(match, match)
    exact = kernel @ np.linalg.solve(kernel + weights.noise * np.eye(len(norms)), target)
    found = process.predict(everything.concepts, everything.features)[rows, columns, 0]
    np.testing.assert_allclose(found, exact, atol=0.03)
    test = next(everything.folds())[rows]
    noisy = kernel[~test][:, ~test] + weights.noise * np.eye(np.sum(~test))
    exact = kernel[test][:, ~test] @ np.linalg.solve(noisy, target[~test])
    np.testing.assert_allclose(held_out[test, 0], exact, atol=1e-3)


@given(st.integers(0, 999))
def test_the_likelihoods_gradient_equals_finite_differences(seed):
    random = np.random.default_rng(seed)
    factors = random.normal(size=(5, 12, 4)) / 2
    kernels = factors @ factors.transpose(0, 2, 1)
    columns = random.integers(12, size=12)
    block = Block(
        kernels[:3], columns, kernels[3:], random.normal(size=(12, 2)), random.normal(size=12)
    )
    kernels = np.vstack([kernels[:3, columns][:, :, columns], kernels[3:]])

    def weights(flat):
        return KernelWeights(*np.split(flat[:-1], [3, 6, 8]), flat[-1])

    def exact_loss(flat):
        w = weights(flat)
        matrix = np.tensordot(w.main_effect, kernels[:3], 1) + w.noise * np.eye(12)
        matrix += np.tensordot(w.interaction, kernels[:3], 1) * np.tensordot(
            w.spaces, kernels[3:], 1
        )
        matrix += block.matches @ np.diag(w.affinity) @ block.matches.T
        return -multivariate_normal(cov=matrix).logpdf(block.target) - 6 * np.log(2 * np.pi)

    point = random.uniform(0.3, 1.5, 11)
    value, gradient = block.loss(weights(point))
    assert value == pytest.approx(exact_loss(point), rel=1e-4)
    np.testing.assert_allclose(gradient, approx_fprime(point, exact_loss), rtol=2e-3, atol=2e-4)


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize("classes", [2, 5])
def test_the_networks_take_scikit_learns_steps(classes):
    random = np.random.default_rng(0)
    x = random.normal(size=(1300, 6)).astype(np.float32)
    y = (x @ random.normal(size=(6, classes))).argmax(axis=1)
    wanted = (y[:, None] == np.arange(classes))[:, classes == 2 :]
    hidden, biases, output, _ = train_networks(x, wanted, 8, 4, [3, 4])
    options = {"alpha": 0.05, "batch_size": 512, "learning_rate_init": 0.005, "max_iter": 4}
    theirs = MLPClassifier((8,), random_state=4, **options).fit(x, y)
    np.testing.assert_allclose(hidden[:, 8:], theirs.coefs_[0], atol=1e-4)
    np.testing.assert_allclose(biases[8:], theirs.intercepts_[0], atol=1e-4)
    np.testing.assert_allclose(2 * output[8:], theirs.coefs_[1], atol=1e-4)


@given(st.integers(0, 999), st.sampled_from([0.0, 1.0, 30.0]))
def test_calibration_equals_scikit_learns_logistic_regression(seed, spread):
    random = np.random.default_rng(seed)
    scores = spread * random.normal(size=(80, 2)) + 1
    labels = np.digitize(scores[:, 0] + random.normal(size=80), [0, 1, 2])  # and never "all"
    x, y = np.vstack([scores, np.tile(scores.mean(axis=0), (5, 1))]), np.append(labels, range(5))
    theirs = LogisticRegression(tol=1e-8, solver="newton-cg").fit(x, y, [1] * 80 + [0.05] * 5)
    found = Calibration.fit(scores, labels).probabilities(scores)
    np.testing.assert_allclose(found, theirs.predict_proba(scores), atol=0.01)


def test_plsrs_own_folds_give_the_thresholds_that_refitting_would(everything):
    method = find_method("plsr").fit(everything)
    reused, refitted = (
        QuantifierThresholds.fit(m, everything) for m in (method, replace(method, out_of_fold=None))
    )
    assert method.out_of_fold is not None
    np.testing.assert_allclose(reused.thresholds, refitted.thresholds, atol=1e-6)


def test_simulation_gives_both_strategies_the_same_budget(everything):
    dense = everything.on(
        everything.norms.about(world.KINDS["bird"].split() + world.KINDS["mammal"].split())
    )
    train = [concept for concept in dense.norms.concepts if concept not in TEST]
    curves = simulate(find_method("feature_mean"), dense, train, ["cat", "owl"])
    by_round = curves.pivot(index="round", columns="strategy", values="labels")
    assert (
        by_round["random"].equals(by_round["suggested"])
        and by_round["random"].is_monotonic_increasing
    )


def test_labels_saved_by_hand():
    curves = pd.DataFrame(
        {
            "strategy": ["random"] * 3 + ["suggested"] * 3,
            "round": [1, 2, 3] * 2,
            "labels": [10, 20, 30] * 2,
        }
    )
    assert labels_saved(curves.assign(p=[0.1, 0.2, 0.3, 0.1, 0.5, 0.6]), "p") == pytest.approx(0.5)
    assert np.isnan(labels_saved(curves.assign(p=[0.1, 0.2, 0.3, 0.1, 0.2, 0.2]), "p"))


def test_without_vectors_gp_cannot_rank_new_concepts(everything):
    concepts, features = (
        replace(e, vectors={}) for e in (everything.concepts, everything.features)
    )
    training = replace(everything, concepts=concepts, features=features)
    method = find_method("gp").fit(training.on(everything.norms.about(TRAIN)))
    shares = method.predict(concepts, features).overall.share
    is_new = ~np.isin(concepts.names, TRAIN)
    assert len(np.unique(shares[is_new], axis=0)) == 1 < len(np.unique(shares[~is_new], axis=0))
    each = method._predict_cells(concepts, features, np.ones(shares.shape, bool)).overall.share
    np.testing.assert_allclose(shares.ravel(), each, atol=1e-4)
