"""PLSR against R's pls package, and at the edges where other implementations fail."""

import shutil
import subprocess

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.cross_decomposition import PLSRegression

from quantmap.core.arrays import centred_ranks
from quantmap.mapping.pls import fit_pls, gram_of, in_own_span

R_SCRIPT = """
read <- function(name) as.matrix(read.table(name))
x <- read("x"); y <- read("y")
fit <- pls::plsr(y ~ x, ncomp = %d)
write(sprintf("%%.17g", t(predict(fit, read("new"), ncomp = fit$ncomp)[, , 1])), "out")
"""


def data(rows, predictors, responses):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows + 9, predictors)) * random.uniform(0.3, 3, predictors) + 1
    y = (x[:rows] @ random.normal(size=(predictors, responses)) > 2 * predictors**0.5).astype(float)
    return x[:rows], y, x[rows:]


@pytest.mark.parametrize(
    ("shape", "components"), [((40, 12, 30), 7), ((60, 300, 54), 40), ((400, 300, 500), 100)]
)
@pytest.mark.slow
def test_agrees_with_r(tmp_path, shape, components):
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(pls)"], capture_output=True).returncode
    ):
        pytest.skip("needs R and its pls package (Debian: r-cran-pls)")
    x, y, new = data(*shape)
    for name, matrix in {"x": x, "y": y, "new": new}.items():
        np.savetxt(tmp_path / name, matrix)
    subprocess.run(["Rscript", "-e", R_SCRIPT % components], cwd=tmp_path, check=True)
    theirs = np.loadtxt(tmp_path / "out").reshape(len(new), -1)
    np.testing.assert_allclose(fit_pls(x, y, components).predict(new), theirs, atol=1e-8, rtol=0)


def test_agrees_with_scikit_learn_unscaled():
    x, y, new = data(40, 12, 30)
    theirs = PLSRegression(4, scale=False, tol=1e-20, max_iter=9999).fit(x, y).predict(new)
    np.testing.assert_allclose(fit_pls(x, y, 4).predict(new), theirs, atol=1e-7)


def test_stops_at_the_rank_where_it_is_least_squares():
    x, y, _ = data(30, 4, 6)
    x = np.column_stack([x, x[:, 0], np.ones(30)])
    fitted = fit_pls(x, y, 20)
    assert len(fitted.rotations) == 4
    np.testing.assert_allclose(fitted.predict(x), x @ np.linalg.lstsq(x, y)[0], atol=1e-8)


def test_a_feature_that_nothing_has_is_predicted_zero():
    x, y, new = data(30, 8, 6)
    y[:, 2] = 0
    assert not fit_pls(x, y, 5).predict(new)[:, 2].any()
    assert not fit_pls(x, y * 0, 5).predict(new).any()


def test_a_fold_is_fitted_alike_from_what_all_the_folds_share():
    x, y, _ = data(30, 50, 70)
    turned, gram = in_own_span(x), gram_of(y)[:24, :24]
    assert turned.shape == (30, 30)
    found = fit_pls(turned[:24], y[:24], 6, gram=gram).predict(turned[24:])
    np.testing.assert_allclose(found, fit_pls(x[:24], y[:24], 6).predict(x[24:]), atol=1e-9)


def test_ranks_are_scipys_about_their_mean():
    rows = np.random.default_rng(0).integers(4, size=(9, 7)).astype(float).T
    np.testing.assert_allclose(centred_ranks(rows), rankdata(rows, axis=1) - 5)
