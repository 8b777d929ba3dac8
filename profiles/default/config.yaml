# Snakemake finds this profile by itself. Anything on the command line wins over it.
cores: all
scheduler: greedy
# Folder names already cover settings and code, so Snakemake's own records must not add reruns.
rerun-triggers: [mtime]
rerun-incomplete: true
# The workflow takes a lock of its own, which a killed run does not leave behind.
nolock: true
quiet: [rules, host, reason]
