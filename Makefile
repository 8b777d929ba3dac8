# Each target sets up .venv first. It needs only Python 3.11 and make.
PYTHON ?= $(shell command -v python3.11 || command -v python3)
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run test test-quick lint test-slurm test-install

run: .venv/installed
	.venv/bin/snakemake

test: .venv/installed
	.venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# Leaves out whole studies, the published data and the encoder.
test-quick: .venv/installed
	QUANTMAP_MIRROR= .venv/bin/pytest --numprocesses auto --maxprocesses 4 -m 'not slow'

lint: .venv/installed
	.venv/bin/ruff check src tests benchmarks workflow labelling
	.venv/bin/ruff format --check src tests benchmarks workflow labelling
	.venv/bin/mypy

# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
test-slurm: .venv/installed
	QUANTMAP_TEST_SLURM=1 tests/with-slurm.sh .venv/bin/pytest tests/test_workflow.py -k slurm

# Installs a wheel and a git URL outside the checkout, and runs the starter study from each.
test-install: .venv/installed
	tests/install.sh

.venv/installed: pyproject.toml constraints.txt
	"$(PYTHON)" -m venv .venv
	.venv/bin/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
