#!/usr/bin/env bash
# Installs the last commit from a wheel, then from a git URL, and runs the starter study with each.
set -euo pipefail
checkout=$(pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"${PYTHON:-python3}" -m venv env
PATH=$scratch/env/bin:$PATH
pip wheel --quiet --no-deps --wheel-dir wheels "git+file://$checkout"
for source in wheels/*.whl "git+file://$checkout"; do
  pip uninstall --quiet --yes quantmap
  pip install --quiet --constraint "$checkout/constraints.txt" "$source"
  rm -rf my-study
  quantmap init my-study
  (cd my-study && snakemake && dvc repro && quantmap describe horse && dvc metrics show)
done
