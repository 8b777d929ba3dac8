# snakemake --workflow-profile profiles/slurm    or    QUANTMAP_PROFILE=slurm dvc repro
executor: slurm
jobs: 50
retries: 1 # with twice the memory and time
latency-wait: 60
slurm-pass-command-as-script: true # or a shell would expand any $ in the folder's path
# Each rule asks for its own threads, memory and time. Add your site's settings here.
# slurm-status-command: squeue # on a cluster with no accounting database
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition

# A Slurm job takes seconds to start, so small jobs share one.
groups:
  - norms=norms
  - align=norms
  - vocabulary=counts
  - count=counts
  - ppmi=factors
  - svd=factors
  - count_space=vectors
  - embed=vectors
  - similarity=vectors
  - evaluate=trials
  - baselines=trials
  - sealed=trials
  - generalise=trials
  - active=trials
group-components:
  - vectors=4
  - trials=8

# As in the default profile.
scheduler: greedy
rerun-triggers: [mtime]
rerun-incomplete: true
nolock: true
show-failed-logs: true
