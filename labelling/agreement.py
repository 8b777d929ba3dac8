"""Print how far the second labelling, in again/, agrees with the norms, and write the calibration
of labels that follows from it."""

from pathlib import Path

import numpy as np
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from quantmap.english.norms import FOLDER, english_norms, labelled_senses, norm_files
from quantmap.evaluation.measures import reliability
from quantmap.files import storage
from quantmap.language.names import split_sense
from quantmap.mapping.reliability import fit_reliability, predictors, second_labels
from quantmap.norms.folder import RELIABILITY, read_labels, read_rows
from quantmap.norms.tenths import QUANTIFIER_OF, read_tenths

files, norms = sorted(Path(__file__).with_name("again").glob("*.tsv")), english_norms()
again = read_labels(norm_files()[0], *files, weights=norms.weights)
names = {(split_sense(concept)[0], sense): concept for concept, sense in labelled_senses().items()}
senses = {row["concept"]: row["sense"] for file in files for row in read_rows(file)}
both = {
    c: names[key] for c, sense in senses.items() if (key := (split_sense(c)[0], sense)) in names
}
first = norms.rank_matrix(list(both.values()), norms.shared_features).ravel()
second = again.rank_matrix(list(both), norms.shared_features).ravel()
labels = norms.rank_matrix(norms.concepts, norms.shared_features)
rows = [norms.concepts.index(concept) for concept in both.values()]
residual, spread = (part[rows].reshape(len(first), *part.shape[2:]) for part in predictors(labels))

# The features in tenths, on the anchors.
once = {
    line.feature.lower(): line.listed
    for path in sorted(FOLDER.glob("tenths/[0-9]*.txt"), reverse=True)
    for line in read_tenths(path)[1]
}
repeated = [line for path in sorted(files[0].parent.glob("*.txt")) for line in read_tenths(path)[1]]
tenths = np.hstack(
    [(once[name], line.listed) for line in repeated if (name := line.feature.lower()) in once]
)
counts = confusion_matrix(*QUANTIFIER_OF[tenths]) + 0.5
asked = (counts / counts.sum(axis=1, keepdims=True)).round(4).tolist()
storage.write_json(
    FOLDER / RELIABILITY, fit_reliability(first, second, residual, spread) | {"asked": asked}
)

listed = (first > 0) | (second > 0)
print(f"{len(both)} of {len(senses)} concepts were labelled in the same sense both times")
print(f"same label: {np.mean(first == second):.1%}")
print(f"where either is not no: {np.mean((first == second)[listed]):.1%}")
print(f"within one step, of those: {np.mean((abs(first - second) <= 1)[listed]):.1%}")
print(f"quadratic kappa: {cohen_kappa_score(first, second, weights='quadratic'):.3f}")
print(f"most or all in the second, but no in the first: {np.mean(first[second >= 3] == 0):.1%}")

stated = np.zeros(len(first))
for held_out in np.repeat(np.arange(len(rows)) % 2, labels.shape[1]) == np.array([[0], [1]]):
    fitted = fit_reliability(*(part[~held_out] for part in (first, second, residual, spread)))
    found = second_labels(
        np.array(fitted["coefficients"]), *(p[held_out] for p in (first, residual, spread))
    )
    stated[held_out] = found[np.arange(len(found)), first[held_out]]
print("on held-out concepts, the stated chance that a label repeats, and how often it does:")
print(reliability(stated, first == second).round(3).to_string(index=False))

above = tenths[:, tenths.any(axis=0)]
print(
    f"{len(repeated):,} features were judged twice in tenths, r = {np.corrcoef(tenths)[0, 1]:.3f}"
)
print(f"same tenths: {np.mean(tenths[0] == tenths[1]):.1%}")
print(f"where either is above 0: {np.mean(above[0] == above[1]):.1%}")
print(f"within two tenths, of those: {np.mean(abs(above[0] - above[1]) <= 2):.1%}")
print(f"same quantifier, of those: {np.mean(np.equal(*QUANTIFIER_OF[above])):.1%}")
