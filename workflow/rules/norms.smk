"""Needs the files of norms. Makes each set aligned, and their union.

The other rules differ from this one only in the jobs that they take.
"""


rule norms:
    input:
        earlier=needs,
    output:
        manifest=MANIFEST,
    log:
        LOG,
    benchmark:
        BENCHMARK
    wildcard_constraints:
        job=jobs_of("norms"),
    conda:
        ENVIRONMENT
    threads: threads
    resources:
        mem_mb=mem_mb,
        runtime=runtime,
    params:
        order=order,
    script:
        RUN
