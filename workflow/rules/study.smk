"""Every rule of a study, a file for each phase; then the study's own, from its folder rules/."""


include: "common.smk"
include: "lookups.smk"
include: "norms.smk"
include: "counting.smk"
include: "spaces.smk"
include: "mapping.smk"
include: "report.smk"


BUILT_IN = {each.name for each in workflow.rules}

for own_file in sorted(Path("rules").resolve().glob("*.smk")):

    include: str(own_file)


DELIVERY = checked(find_targets)


localrules:
    all,
    tidy,


rule all:
    """Copy the results to reports/. It lists every job, or one that was forced could be passed over."""
    input:
        list(KEYS.jobs),
    log:
        str(LOGS / "deliver.log"),
    conda:
        ENVIRONMENT
    params:
        delivery=DELIVERY,
        prune=False,
    default_target: True
    script:
        "../scripts/deliver.py"


rule tidy:
    """DVC's target: as `all`, and then remove the intermediates of other settings."""
    input:
        list(KEYS.jobs),
    log:
        str(LOGS / "deliver.log"),
    conda:
        ENVIRONMENT
    params:
        delivery=DELIVERY,
        prune=True,
    script:
        "../scripts/deliver.py"


onstart:
    global LOCK
    if workflow.non_local_exec:
        checked(check_cluster_folder, Path.cwd())
    LOCK = checked(claim, ROOT)
    for note in INPUTS.notes:
        print(f"Note: {note}", file=sys.stderr)
