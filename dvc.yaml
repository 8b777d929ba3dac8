# Snakemake holds the graph of jobs. DVC versions what they make.
stages:
  study:
    # QUANTMAP_PROFILE=slurm runs on a cluster; QUANTMAP_CORES limits a local run.
    cmd: snakemake tidy --workflow-profile "profiles/\${QUANTMAP_PROFILE:-default}" \${QUANTMAP_CORES:+--cores=$QUANTMAP_CORES}
    # DVC cannot see an installed package or a corpus elsewhere on disk. Snakemake can, and
    # does nothing if nothing changed.
    always_changed: true
    deps:
      - data/raw
    params:
      - params.yaml:
    outs:
      - data/processed/${study}:
          persist: true
    metrics:
      - reports/${study}/metrics.json:
          cache: false
          persist: true

# Listed for every study, so that `dvc metrics diff` also sees a `--config study=` run.
metrics:
  - reports/starter/metrics.json
  - reports/paper/metrics.json

plots:
  - reports/${study}/plots/splits.tsv:
      x: split
      y: [model, plsr, feature_mean]
      y_label: Spearman
