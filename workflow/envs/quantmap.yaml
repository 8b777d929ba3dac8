# Read only with `--software-deployment-method conda`, from a checkout. Otherwise jobs run in
# Snakemake's own environment.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip: ["../.."] # the checkout, as seen from .snakemake/conda/
