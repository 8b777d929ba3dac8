# Read only with `--software-deployment-method conda`, from a checkout. Otherwise jobs run in
# Snakemake's own environment.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip: ["--constraint ../../constraints.txt", "../.."] # the checkout, seen from .snakemake/conda/
