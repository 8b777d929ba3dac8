"""Needs the files of norms. Makes each set with aligned names, and their union."""


rule norms:
    """Read one file of norms, and settle one gold value for each pair."""
    input:
        files=norm_files,
    output:
        norms=keyed("norms-{group}.{name}"),
    params:
        layout=lambda wildcards: norm_file(wildcards).layout.model_dump(),
        gold=lambda wildcards: PARAMS.norms.model_dump() if wildcards.group == "norm_sets" else {},
    log:
        logged("norms-{group}.{name}"),
    benchmark:
        timed("norms-{group}.{name}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=doubling(1500),
        runtime=doubling(10),
    script:
        "../scripts/norms.py"


rule align:
    """Give the sets the same names for the same things, and merge them."""
    input:
        sets=aligned_sets,
        alignment=lambda wildcards: raw(INPUTS.alignment)[0],
    output:
        norms=keyed("align-{group}"),
    log:
        logged("align-{group}"),
    benchmark:
        timed("align-{group}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=doubling(1500),
        runtime=doubling(10),
    script:
        "../scripts/align.py"
