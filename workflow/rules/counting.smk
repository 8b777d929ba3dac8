"""Needs the corpora. Makes a scan of each shard, one vocabulary, and the count matrix."""


use rule norms as scan with:
    wildcard_constraints:
        job=jobs_of("scan"),


use rule norms as vocabulary with:
    wildcard_constraints:
        job=jobs_of("vocabulary"),


use rule norms as count with:
    wildcard_constraints:
        job=jobs_of("count"),
