"""Needs counts, scans or files of vectors. Makes spaces, and the norms' vectors in each."""


use rule norms as svd with:
    wildcard_constraints:
        job=jobs_of("svd"),


use rule norms as count_space with:
    wildcard_constraints:
        job=jobs_of("count_space"),


use rule norms as word2vec with:
    wildcard_constraints:
        job=jobs_of("word2vec"),


use rule norms as file_space with:
    wildcard_constraints:
        job=jobs_of("file_space"),


use rule norms as embed with:
    wildcard_constraints:
        job=jobs_of("embed"),


use rule norms as coverage with:
    wildcard_constraints:
        job=jobs_of("coverage"),


use rule norms as similarity with:
    wildcard_constraints:
        job=jobs_of("similarity"),
