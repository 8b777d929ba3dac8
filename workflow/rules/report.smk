"""Needs every result. Makes the metrics, tables, figures and page."""

from quantmap.study.comparisons import curve_splits


rule report:
    """Score the held-out predictions, and write the tables, figures and page."""
    input:
        norms=made_by("align", group="norm_sets"),
        external=external_norms,
        coverage=made_by("coverage"),
        saved_model=lambda wildcards: [output_of("score_model")]
        + ([output_of("score_refitted")] if STUDY.external_folds and STUDY.external_norms else []),
        feature_types=lambda wildcards: raw(*INPUTS.feature_types),
        llm=lambda wildcards: [output_of("llm_shares")] if STUDY.llm else [],
        counts=lambda wildcards: [output_of("count")] if INPUTS.shards else [],
        similarity=lambda wildcards: [output_of("similarity", space=space) for space in INPUTS.spaces if INPUTS.men],
        evaluations=lambda wildcards: [output_of(name, **job) for name, job in RUNS.jobs()],
        simulations=lambda wildcards: [output_of("active", experiment=n) for n in EXHAUSTIVE[:1] if curve_splits(STUDY)],
    output:
        report=keyed("report"),
    params:
        about=lambda wildcards: about(PARAMS, INPUTS),
        settings=lambda wildcards: settings_record(PARAMS, OVERRIDES),
    log:
        logged("report"),
    benchmark:
        timed("report")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=doubling(3000 + 3500 * NORMS.is_dense),
        runtime=doubling(30),
    script:
        "../scripts/report.py"
