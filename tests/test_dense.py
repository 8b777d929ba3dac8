"""`gp` on a large grid of labels, in a made-up world whose shares are known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge

import quantmap
from quantmap.mapping.gp import dense, smoothing
from quantmap.quantifiers.scale import QUANTIFIERS

RANDOM = np.random.default_rng(0)
CONCEPTS, DIRECTIONS = RANDOM.normal(size=(440, 6)), RANDOM.normal(size=(270, 6))
CONCEPTS /= np.linalg.norm(CONCEPTS, axis=1, keepdims=True)
RANKS = np.digitize(CONCEPTS @ DIRECTIONS.T, [0.2, 0.5, 0.9, 1.3])


class Known(quantmap.Embedder):
    def embed(self, texts):
        return [(CONCEPTS if text[0] == "c" else DIRECTIONS)[int(text[1:])] for text in texts]


@pytest.mark.slow
def test_new_concepts_and_features_are_answered_and_stored(tmp_path):
    names = [f"c{n}" for n in range(400)], [f"f{n}" for n in range(250)]
    grid = pd.DataFrame(np.array(QUANTIFIERS)[RANKS[:400, :250]], *names)
    grid.rename_axis("concept").to_csv(tmp_path / "n.csv")
    quantmap.train(tmp_path / "n.csv", Known()).save(tmp_path / "m")
    model = quantmap.load(tmp_path / "m", vectors=[Known()])
    assert isinstance(model._answerer.fitted.method, dense.DenseProcess)

    def right_side(rows, columns):
        shares = model.predict([(f"c{r}", f"f{c}") for r in rows for c in columns])["share"]
        gold = RANKS[np.ix_(rows, columns)].ravel()
        return [((shares > 0.5) == (gold == 4))[gold == end].mean() for end in (0, 4)]

    assert right_side(range(40), range(250)) == [1, 1]
    assert min(right_side(range(400, 440), range(250))) > 0.97
    assert min(right_side(range(400, 440), range(250, 270))) > 0.6


def test_leave_one_out_residuals_equal_refitting(monkeypatch):
    monkeypatch.setattr(dense, "NOISES", (0.3,))
    kernel, targets = np.exp(CONCEPTS[:30] @ CONCEPTS[:30].T - 1), RANKS[:30, :4].astype(float)
    refitted = KernelRidge(alpha=0.3, kernel="precomputed").fit(kernel[1:, 1:], targets[1:])
    expected = targets[0] - refitted.predict(kernel[:1, 1:])[0]
    np.testing.assert_allclose(dense._solve(kernel, targets)[1][0], expected, atol=1e-4)


def test_smoothing_regresses_each_feature_on_the_others():
    labels = RANKS[:, :20]
    ridge = Ridge(smoothing.RIDGE * len(labels)).fit(labels[:, 1:], labels[:, 0])
    mixed = labels[:, 0] + smoothing.SMOOTHING * (ridge.predict(labels[:, 1:]) - labels[:, 0])
    np.testing.assert_allclose(smoothing.smoothed_ranks(labels)[:, 0], mixed.clip(0, 4), atol=1e-5)
