"""`gp` on a large table of labels, in a made-up world whose shares are known."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import multivariate_normal
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge

import quantmap
from quantmap import QuantmapError
from quantmap.mapping import imputation, smoothing
from quantmap.mapping.kriging import filling, scale, teaching
from quantmap.mapping.kriging.claims import Claims
from quantmap.mapping.kriging.listings import Listings
from quantmap.mapping.kriging.paraphrases import PRIOR_WEIGHTS, Paraphrases
from quantmap.mapping.kriging.process import Kriging
from quantmap.mapping.kriging.weights import kriging_weights, sill_of
from quantmap.mapping.kriging.words import WordIndex, in_roles, phrasing
from quantmap.norms.tenths import read_tenths, write_tenths
from quantmap.quantifiers.scale import QUANTIFIERS
from quantmap.vectors.embedded import Embedded

RANDOM = np.random.default_rng(0)
CONCEPTS, DIRECTIONS = RANDOM.normal(size=(440, 6)), RANDOM.normal(size=(290, 6))
CONCEPTS /= np.linalg.norm(CONCEPTS, axis=1, keepdims=True)
RANKS = np.digitize(CONCEPTS @ DIRECTIONS.T, [0.2, 0.5, 0.9, 1.3])
KERNEL = np.exp(CONCEPTS @ CONCEPTS.T - 1).astype(np.float32)
LABELLED, ANCHORS, NEW_CONCEPTS = range(400), range(80), range(400, 440)
SHARED, JUDGED, NEW_FEATURES = range(250), range(250, 270), range(270, 290)


class Known(quantmap.Embedder):
    """Names that end in a letter mislead: they have another's vector."""

    def embed(self, texts):
        places = [int(text[1:]) if text[1:].isdigit() else 0 for text in texts]
        return [(CONCEPTS if t[0] == "c" else DIRECTIONS)[n] for t, n in zip(texts, places)]  # noqa: B905


def labels(rows, columns):
    found = [(f"c{r}", f"f{c}", QUANTIFIERS[RANKS[r, c]]) for r in rows for c in columns]
    return pd.DataFrame(found, columns=["concept", "feature", "quantifier"])


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder, norms = (
        tmp_path_factory.mktemp("grid") / "m",
        (labels(LABELLED, SHARED), labels(ANCHORS, JUDGED)),
    )
    quantmap.train(pd.concat(norms), Known()).save(folder)
    return folder


def right_side(shares, gold):
    """Of the pairs that are "no", and of those that are "all"."""
    gold = np.ravel(gold)
    return min(((shares > 0.5) == (gold == 4))[gold == end].mean() for end in (0, 4))


def test_every_kind_of_cell_is_answered_from_the_stored_model(stored):
    model = quantmap.load(stored, vectors=[Known()])
    assert isinstance(model._answerer.fitted.method, Kriging)

    def right(rows, columns):
        shares = model.predict(labels(rows, columns)[["concept", "feature"]])["share"]
        return right_side(shares, RANKS[np.ix_(rows, columns)])

    assert right(ANCHORS, SHARED) == 1
    assert right(range(80, 400), JUDGED) > 0.97 and right(NEW_CONCEPTS, SHARED) > 0.97
    assert right(NEW_CONCEPTS, JUDGED) > 0.95 and right(NEW_CONCEPTS, NEW_FEATURES) > 0.85


def test_shares_are_graded_and_as_sure_as_they_are_right(stored):
    gold = labels(range(80, 440), JUDGED)
    table = quantmap.load(stored, vectors=[Known()]).predict(gold[["concept", "feature"]])
    assert table["share"].nunique() > 300
    stated = table[[f"p_{q}" for q in QUANTIFIERS]].to_numpy()
    is_right = np.array(QUANTIFIERS)[stated.argmax(axis=1)] == gold["quantifier"]
    assert stated.max(axis=1).mean() == pytest.approx(is_right.mean(), abs=0.05)


def test_a_filled_in_sheet_teaches_a_feature_whose_wording_misleads(stored):
    untaught, gold = quantmap.load(stored, vectors=[Known()]), RANKS[:, 280]
    sheet = untaught.suggest(40, feature="fx")
    rows = sheet["concept"].str[1:].astype(int)
    sheet["quantifier"] = np.array(QUANTIFIERS)[gold[rows]]
    taught = quantmap.load(stored, vectors=[Known()], norms=sheet)
    others = np.setdiff1d(range(440), rows)
    before, after = (m.predict([(f"c{row}", "fx") for row in others]) for m in (untaught, taught))
    assert (
        right_side(before["share"], gold[others])
        < 0.6
        < 0.85
        < right_side(after["share"], gold[others])
    )
    assert "informed by your 40 labels" in after["note"][0] and after["known"].mean() > 0.85
    assert set(taught.suggest(40, feature="fx")["concept"]).isdisjoint(sheet["concept"])


def test_a_filled_in_sheet_teaches_a_concept_whose_vector_misleads(stored):
    untaught, gold = quantmap.load(stored, vectors=[Known()]), RANKS[430]
    sheet = untaught.suggest(40, concept="cx")
    columns = sheet["feature"].str[1:].astype(int)
    sheet["quantifier"] = np.array(QUANTIFIERS)[gold[columns]]
    taught = quantmap.load(stored, vectors=[Known()], norms=sheet)
    others = np.setdiff1d(range(270), columns)
    before, after = (
        m.predict([("cx", f"f{n}") for n in others])["share"] for m in (untaught, taught)
    )
    assert right_side(before, gold[others]) < 0.7 < 0.9 < right_side(after, gold[others])


def test_suggest_refuses_what_it_cannot_do(stored):
    model = quantmap.load(stored, vectors=[Known()])
    for options in (
        {"feature": "f1", "concept": "c1"},
        {"feature": " "},
        {"feature": "f1", "number": 5000},
    ):
        with pytest.raises(QuantmapError, match=r"not both|name a feature|at most"):
            model.suggest(**options)


def test_among_many_concepts_a_missing_vector_comes_from_the_nearest(monkeypatch):
    monkeypatch.setattr(imputation, "MOST_KNOWN", 300)
    names, turned = [f"c{n}" for n in range(440)], CONCEPTS @ np.linalg.qr(DIRECTIONS[:6])[0]
    known = Embedded(names[:400], {"a": CONCEPTS[:400], "b": turned[:400]})
    new = Embedded(names[400:], {"a": CONCEPTS[400:], "b": turned[400:] * np.nan})
    found = imputation.impute(new, known).vectors["b"]
    assert (found * turned[400:]).sum(axis=1).min() > 0.95
    np.testing.assert_allclose(
        imputation.impute(new.take(names[405:406]), known).vectors["b"][0], found[5]
    )


@pytest.mark.parametrize(("usual", "sways"), [(0, True), (2, False)])
def test_a_listing_sways_its_kin_unless_kinds_have_the_feature_in_part(usual, sways):
    rows, ranks = np.arange(31), np.append(np.full(30, usual), 4)
    judged = filling.Judged(rows, ranks.astype(np.float32), ranks, rows < 30, rows == 30)
    assert (filling._krige(KERNEL, [judged])[0][0, 0, 30] > usual + 0.5) == sways


def test_filling_in_is_kernel_ridge_regression():
    columns = [
        filling.Judged(rows, RANKS[rows, n].astype(np.float32), RANKS[rows, n], rows >= 0, rows < 0)
        for n in range(12)
        for rows in [np.r_[:30, 40 + 5 * n : 45 + 5 * n]]
    ]
    for judged, column, sill in zip(columns, *filling._krige(KERNEL, columns), strict=True):
        ridge, mean = KernelRidge(filling.NOISE, kernel="precomputed"), judged.ranks.mean()
        ridge.fit(KERNEL[np.ix_(judged.rows, judged.rows)], judged.ranks - mean)
        np.testing.assert_allclose(
            column[0], mean + ridge.predict(KERNEL[:, judged.rows]), atol=2e-3
        )
        assert sill == pytest.approx(np.mean((judged.ranks - mean) * ridge.dual_coef_), rel=2e-3)


def test_the_sill_is_the_likeliest_factor_on_the_kernel():
    covariance, ranks = KERNEL[:50, :50] + 0.1 * np.eye(50), RANKS[:50, 0]

    def surprise(sill):
        return -multivariate_normal(np.full(50, ranks.mean()), sill * covariance).logpdf(ranks)

    likeliest = minimize_scalar(surprise, bounds=(0.01, 50)).x
    assert sill_of(covariance, ranks) == pytest.approx(likeliest, rel=1e-3)
    assert sill_of(covariance, np.random.default_rng(0).permutation(ranks)) > 2 * likeliest


def test_like_listings_say_how_many_have_a_feature_but_not_of_their_own_wording():
    listed = {"gores_people": 1, "gores_horses": 1, "has_horns": 4, "gores_fish": 0}
    listings = Listings(
        WordIndex.of(list(listed), in_roles), np.arange(4), np.array([*listed.values()]), 4
    )

    def own_and_everyones(feature, is_held_out=False):
        asked = np.array([feature], object), np.array([0]), np.array([[2]]), is_held_out
        return listings.amounts(*asked).reshape(3, 4)[[0, 2]]

    found = own_and_everyones("gores_walkers")
    assert found[:, 0].all() and not found[:, 1:].any()
    assert own_and_everyones("gores_people")[0, 0] > 0.9
    assert not own_and_everyones("gores_people", is_held_out=True)[0].any()


def test_a_new_item_is_placed_as_by_kernel_ridge_regression():
    known, new = CONCEPTS[1:50], CONCEPTS[:1]
    # Between unit vectors, exp(gamma (cosine - 1)) is the Gaussian kernel with half that gamma.
    expected = KernelRidge(0.1, kernel="rbf", gamma=1.25 / 2).fit(known, np.eye(49)).predict(new)
    found = kriging_weights(known @ new[0], known @ known.T, 1.25, 0.1)
    np.testing.assert_allclose(found, expected[0], atol=1e-8)


def test_each_anchor_lowers_the_variance_most():
    covariance, chosen = KERNEL[:60, :60].astype(float), []

    def variance(rows):
        among = covariance[np.ix_(rows, rows)] + teaching.NOISE * np.eye(len(rows))
        return -np.trace(covariance[:, rows] @ np.linalg.solve(among, covariance[rows]))

    for _ in range(4):
        chosen.append(min(set(range(60)) - set(chosen), key=lambda row: variance([*chosen, row])))
    assert teaching.most_telling(covariance, np.arange(60), 4) == chosen


def test_wordings_are_compared_by_tf_idf_and_keep_their_roles():
    names = ["eats_worms", "eaten_by_worms", "eats_grubs", "eaten_by_grubs", "has_wings"]
    index = WordIndex.of(names, phrasing)
    vectors = TfidfVectorizer(analyzer=phrasing, binary=True).fit_transform(names).toarray()
    np.testing.assert_allclose(index.among(np.arange(5)), vectors @ vectors.T, atol=1e-6)
    np.testing.assert_allclose(index.cosines(names[1], phrasing), vectors @ vectors[1], atol=1e-6)
    cosines = index.cosines("eaten_by_owls", phrasing)
    assert cosines[1] > 2 * cosines[0]


@pytest.mark.parametrize(
    "names",
    ["hunts_voles hunted_by_voles", "is_taller_than_a_door is_shorter_than_a_door",
     "is_more_costly_than_gold is_less_costly_than_gold"],
)  # fmt: skip
def test_a_listed_feature_is_no_evidence_of_its_converse(names):
    first, second = map(in_roles, names.split())
    assert first and second and set(first).isdisjoint(second)


def test_a_claim_is_trusted_as_far_as_it_holds_on_that_feature():
    """Definitions are always right on the first feature, and on the second no better than kin."""
    kin, claims = RANKS[:400, :2], np.full((400, 2), 4)
    gold = np.column_stack([np.full(400, 4), kin[:, 1]])
    fitted = Claims.fit(claims, gold, lambda rows: kin[rows] * 1.0, np.random.default_rng(0))
    found = fitted.probabilities(np.array([4, 4]), np.array([0, 1]), np.zeros(2))
    assert found[0, 4] > 0.9 and found[1, 0] > 0.9


def test_a_byte_keeps_a_rank_to_a_hundredth():
    values = scale.moments(np.linspace(0, 4, 101))
    np.testing.assert_allclose(scale.from_bytes(scale.as_bytes(values)), values, atol=0.0101)


def test_residuals_are_those_of_regressing_each_feature_on_the_others():
    grid = RANKS[:, :20]
    ridge = Ridge(smoothing.RIDGE * len(grid)).fit(grid[:, 1:], grid[:, 0])
    expected = grid[:, 0] - ridge.predict(grid[:, 1:])
    np.testing.assert_allclose(smoothing.residuals(grid)[:, 0], expected, atol=1e-5)


def test_tenths_have_runs_and_further_nouns(tmp_path):
    (path := tmp_path / "t.txt").write_text(
        "# a note\nconcepts: a b c d\n\nflies 9x2 0 1 + 7 e f\n"
    )
    concepts, (line,) = read_tenths(path)
    assert (concepts, line.listed.tolist(), line.further) == (
        list("abcd"),
        [9, 9, 0, 1],
        {"e": 7, "f": 7},
    )
    write_tenths(path, concepts, [line])
    assert path.read_text().endswith("\nconcepts: a b c d\nflies 9x2 0 1 + 7 e f\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [("flies 0 11", "0 to 10"), ("flies 0x2 + a", "no number"), ("flies 0x3", "each of the 2"),
     ("flies", "each of the 2")],
)  # fmt: skip
def test_a_wrong_line_of_tenths_is_named(tmp_path, line, cause):
    (path := tmp_path / "t.txt").write_text(f"concepts: a b\n{line}\n")
    with pytest.raises(QuantmapError, match=f"line 2: .*{cause}"):
        read_tenths(path)


def test_a_folder_of_labels_in_another_layout_is_named(tmp_path):
    (tmp_path / "features.tsv").write_text("feature\ttype\nflies\tbehaviour\n")
    (tmp_path / "labels").mkdir()
    (path := tmp_path / "labels" / "1.tsv").write_text("concept\tfeatures\nowl\tflies\n")
    with pytest.raises(QuantmapError, match="needs the columns"):
        quantmap.read_norms(tmp_path)
    path.write_text("")
    with pytest.raises(QuantmapError, match="must start with"):
        read_tenths(path)


def test_paraphrases_are_the_likest_listings_of_a_concept_and_of_its_neighbours():
    random, vectors = np.random.default_rng(1), CONCEPTS[:60].astype(np.float32)
    wordings, rows, said = (random.integers(size, size=90) for size in (60, 12, 5))
    found = Paraphrases(vectors, wordings, rows, said, 12)
    asked, own, near = np.array([3, 7, 3, -1]), np.array([5, -1, 0, 5]), np.tile([1, 2], (4, 1))
    for is_held_out in (False, True):
        predictors = found.predictors(vectors, asked, own, near, is_held_out).reshape(4, 2, -1)
        assert not predictors[3].any() and not predictors[1, 0].any()
        for cell, side in np.ndindex(3, 2):
            cosines = vectors[wordings] @ vectors[asked[cell]]
            cosines *= np.isin(rows, near[cell] if side else own[cell]) & (cosines > 0.25)
            cosines *= (wordings != asked[cell]) | (not is_held_out)
            likest = [cosines[np.isin(said, each)].max() for each in ((3, 4), (1, 2), 0)]
            votes = np.bincount(said, cosines**4)[1:]
            votes /= votes.sum() + PRIOR_WEIGHTS[side]
            expected = np.r_[np.subtract.outer(likest, [0.25, 0.5]).T.ravel().clip(0), votes]
            np.testing.assert_allclose(predictors[cell, side], expected, atol=1e-6)


def test_a_listing_answers_a_new_wording_that_shares_no_word_with_it(tmp_path):
    """Each concept has two features of its own, and a few were also judged in other words."""
    own = np.random.default_rng(1).normal(size=(800, 24))

    class Meanings(quantmap.Embedder):
        def embed(self, texts):
            return [
                np.r_[Known().embed([text])[0], np.zeros(24)]
                if text[0] in "cf"
                else np.r_[np.zeros(6), own[int(text[1:])] + 0.3 * own[-ord(text[0])]]
                for text in texts
            ]

    columns = ["concept", "feature", "quantifier"]
    listed = pd.DataFrame([(f"c{n // 2}", f"o{n}", "some") for n in range(800)], columns=columns)
    judged = [
        (f"c{r}", f"j{n}", "some" if r == n // 2 else "no") for r in ANCHORS for n in range(160)
    ]
    grid = pd.concat([labels(LABELLED, SHARED), pd.DataFrame(judged, columns=columns)])
    grid.to_csv(tmp_path / "grid.csv", index=False)
    listed.to_csv(tmp_path / "listed.csv", index=False)
    model = quantmap.train(
        quantmap.read_norms(tmp_path / "grid.csv", tmp_path / "listed.csv"), Meanings()
    )
    theirs, others = (
        model.predict([(f"c{n // 2 - shift}", f"p{n}") for n in range(400, 460)])
        for shift in (0, 100)
    )
    assert (theirs["quantifier"] == "some").mean() > 0.9 < (others["quantifier"] == "no").mean()
