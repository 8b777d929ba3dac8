"""Every rule of a study, a file for each phase; then the study's own, from its folder rules/."""


include: "common.smk"
include: "lookups.smk"
include: "norms.smk"
include: "counting.smk"
include: "spaces.smk"
include: "mapping.smk"
include: "report.smk"


BUILT_IN = {each.name for each in workflow.rules}


include: "forking.smk"


for own_file in sorted(Path("rules").resolve().glob("*.smk")):

    include: str(own_file)


DELIVERY = checked(find_targets)


rule deliver:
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
    localrule: True
    script:
        str(RULES.parent / "scripts" / "deliver.py")


# DVC's target, which then removes the intermediates of other settings.
use rule deliver as tidy with:
    params:
        delivery=DELIVERY,
        prune=True,


# A rule that is used under another name does not stay local.
localrules:
    all,
    tidy,


onstart:
    global LOCK
    if workflow.non_local_exec:
        checked(check_cluster_folder, Path.cwd())
    LOCK = checked(claim, ROOT)
    for note in INPUTS.notes:
        print(f"Note: {note}", file=sys.stderr)
