# Snakemake holds the graph of jobs. DVC versions what they make.
stages:
  study:
    # A stage named for its study, so that dvc.lock remembers each study's intermediates.
    foreach: ["${study}"]
    do:
      # QUANTMAP_PROFILE=slurm runs on a cluster; QUANTMAP_CORES limits a local run.
      # DVC hands this to the login shell, which may be tcsh or fish.
      cmd: sh -c 'exec snakemake tidy --workflow-profile "profiles/\${QUANTMAP_PROFILE:-default}" \${QUANTMAP_CORES:+--cores=$QUANTMAP_CORES}'
      # DVC cannot see an installed package or a corpus elsewhere on disk. Snakemake can, and does
      # nothing if nothing changed. The inputs' checksums are in the report's settings.json.
      always_changed: true
      params:
        - params.yaml:
      outs:
        - data/processed/${item}:
            persist: true
        # At paths that never change, for `dvc get` and `dvc import`.
        - reports/${item}/model:
            persist: true
        - reports/${item}/spaces:
            persist: true
      metrics:
        - reports/${item}/metrics.json:
            cache: false
            persist: true

# Listed for every study, so that `dvc metrics diff` also sees a `--config study=` run.
metrics:
  - reports/starter/metrics.json
  - reports/paper/metrics.json
  - reports/english/metrics.json

plots:
  - reports/${study}/plots/splits.tsv:
      x: split
      y: [model, plsr, feature_mean]
      y_label: Spearman
