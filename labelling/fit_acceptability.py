"""Fit the weights of `acceptable` on the model-labelled generics of acceptable/develop.tsv."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import quantmap
from quantmap.ask.acceptability import FILE, TERMS, have_rivals, prior_means, terms
from quantmap.ask.answers import is_label
from quantmap.files import storage

model = quantmap.load()  # english, unless $QUANTMAP_MODEL names a copy
table = pd.read_csv(Path(__file__).parent / "acceptable/develop.tsv", sep="\t", skiprows=1)
found = (
    model.quantify(table["sentence"]).assign(kind=table["kind"]).query("known and negated == False")
)
features, shares, doubt = (found[name].to_numpy() for name in ("feature", "share", "p_no"))
prior = prior_means(model._answerer, features, is_label(found["source"].to_numpy()))
rivals = have_rivals(model._answerer, found["concept"].to_numpy(), features)
x, y = terms(rivals, shares, doubt, prior), ~found["kind"].isin(["partial", "false"])
fitted = LogisticRegression(C=10).fit(x[:, 1:], y)
weights = dict(
    zip(TERMS, np.append(fitted.intercept_, fitted.coef_).round(3).tolist(), strict=True)
)
storage.write_json(FILE, weights)
print(f"{len(found)} of {len(table)} have a known share: {weights}")
