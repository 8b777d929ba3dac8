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


# Each study folder has its own copy of the Snakefile, which uses these names.
PLAN = checked(find_targets)
EVERYTHING = list(KEYS.jobs)  # or a job that was forced or interrupted could be passed over
DELIVERY_LOG = str(LOGS / "deliver.log")
DELIVER = str(RULES.parent / "scripts" / "deliver.py")


onstart:
    global LOCK
    if workflow.non_local_exec:
        checked(check_cluster_folder, Path.cwd())
    LOCK = checked(claim, ROOT)
    for note in INPUTS.notes:
        print(f"Note: {note}", file=sys.stderr)
