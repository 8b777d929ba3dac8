"""Needs the norms and their vectors. Makes held-out predictions, and the study's model."""


rule evaluate:
    """Fit a method, such as PLSR, on each split's training concepts, and predict its test concepts."""
    input:
        norms=made_by("align", group="norm_sets"),
        coverage=made_by("coverage"),
        concept_vectors=concept_vectors,
        feature_vectors=feature_vectors,
        method=method_code,
        external=external_norms,
    output:
        predictions=keyed("evaluate-{experiment}.{space}.{method}.{splits}"),
    params:
        test_concepts=lambda wildcards: INPUTS.test_concepts[wildcards.experiment],
        options=method_options,
        animal_features=lambda wildcards: STUDY.animal_features * ("category" in wildcards.splits),
    log:
        logged("evaluate-{experiment}.{space}.{method}.{splits}"),
    benchmark:
        timed("evaluate-{experiment}.{space}.{method}.{splits}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=doubling(fit_mem_mb),
        runtime=doubling(lambda wildcards: fit_minutes(len(parse_trials(wildcards.splits)))),
    script:
        "../scripts/fit_and_predict.py"


rule predictions:
    """Copy held-out predictions to a path with no key, by which a user can ask for them."""
    input:
        predictions=made_by("evaluate"),
        asked=always_newer,
    output:
        table=f"{REPORTS}/predictions/{{experiment}}/{{space}}/{{method}}/{{splits}}.tsv",
    log:
        f"{LOGS}/predictions-{{experiment}}.{{space}}.{{method}}.{{splits}}.log",
    conda:
        ENVIRONMENT
    localrule: True
    script:
        "../scripts/predictions.py"


rule active:
    """Simulate active learning on one split."""
    input:
        norms=made_by("align", group="norm_sets"),
        coverage=made_by("coverage"),
        concept_vectors=concept_vectors,
        feature_vectors=feature_vectors,
        method=method_code,
    output:
        curves=keyed("active-{experiment}.{split}"),
    params:
        test_concepts=lambda wildcards: INPUTS.test_concepts[wildcards.experiment],
        options=method_options,
    log:
        logged("active-{experiment}.{split}"),
    benchmark:
        timed("active-{experiment}.{split}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=doubling(fit_mem_mb),
        runtime=doubling(fit_minutes(20)),
    script:
        "../scripts/active.py"


rule model:
    """Train the study's first method on all its norms and spaces."""
    input:
        norms=made_by("align", group="norm_sets"),
        sources=lambda wildcards: [source_files(space)[0] for space in INPUTS.spaces],
        encoder=lambda wildcards: raw(*INPUTS.spaces.get(ENCODER, [])),
        method=method_code,
    output:
        model=keyed("model"),
    params:
        spaces=lambda wildcards: [[space, encoder_of(space)] for space in INPUTS.spaces],
        options=method_options,
        vocabulary=PARAMS.mapping.vocabulary,
        min_frequency=PARAMS.mapping.min_frequency,
    log:
        logged("model"),
    benchmark:
        timed("model")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=doubling(fit_mem_mb),
        runtime=doubling(fit_minutes(10)),
    script:
        "../scripts/model.py"
