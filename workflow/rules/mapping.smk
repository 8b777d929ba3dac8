"""Needs norms and their vectors. Makes held-out predictions, and the study's model."""


use rule norms as evaluate with:
    wildcard_constraints:
        job=jobs_of("evaluate"),


use rule norms as active with:
    wildcard_constraints:
        job=jobs_of("active"),


use rule norms as model with:
    wildcard_constraints:
        job=jobs_of("model"),
