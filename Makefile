# Each target sets up .venv first. It needs only Python 3.11 to 3.13 and make.
PYTHON ?= $(shell command -v python3.11 || command -v python3.12 || command -v python3.13 || command -v python3)
export PATH := $(CURDIR)/.venv/bin:$(PATH)
INSTALL ?= .venv/bin/pip install --quiet --constraint constraints.txt
LOWEST_TESTS ?= compression downloads encoder language norms outputs vectors

.PHONY: run parser test test-quick lint test-slurm test-install test-lowest torch test-llm

run: .venv/installed
	.venv/bin/snakemake

# For `quantmap generics`: spaCy and its English model.
parser: .venv/installed
	$(INSTALL) --editable '.[parser]'
	.venv/bin/python -c 'import en_core_web_sm' 2>/dev/null || .venv/bin/python -m spacy download en_core_web_sm

# For encoders' layers.
torch: .venv/installed
	$(INSTALL) --editable '.[torch]'

# More workers than cores, as some wait for a lock or for Snakemake. Idle BLAS threads would spin.
test: .venv/installed
	OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses 4 --dist worksteal

# Leaves out whole studies, the published data and the encoder.
test-quick: .venv/installed
	QUANTMAP_MIRROR= .venv/bin/pytest --numprocesses auto --maxprocesses 4 -m 'not slow'

lint: .venv/installed
	.venv/bin/ruff check src tests benchmarks workflow labelling docs/*.py
	.venv/bin/ruff format --check src tests benchmarks workflow labelling docs/*.py
	.venv/bin/mypy

# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
test-slurm: .venv/installed
	QUANTMAP_TEST_SLURM=1 tests/with-slurm.sh .venv/bin/pytest tests/test_workflow.py -k slurm

# Serves a small chat model on loopback, a download of 700 MB, and has it label some pairs.
test-llm: torch
	$(INSTALL) 'transformers[serving]'
	QUANTMAP_TEST_LLM=HuggingFaceTB/SmolLM2-360M-Instruct .venv/bin/pytest tests/test_llm_server.py

# Installs a wheel and a git URL outside the checkout, and runs the starter study from each.
test-install: .venv/installed
	tests/install.sh

# Installs the lowest versions that pyproject.toml allows, outside the checkout, runs some tests
# with them and plans the starter study. Two packages of plain Python have no wheel.
test-lowest:
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	"$(PYTHON)" -m venv "$$scratch/env" && . "$$scratch/env/bin/activate" && \
	pip install --quiet uv pytest hypothesis && \
	uv pip install --quiet --resolution lowest-direct --only-binary :all: \
	  --no-binary connection-pool --no-binary antlr4-python3-runtime -r pyproject.toml && \
	uv pip install --quiet --no-deps . && \
	pytest -q -m 'not slow' $(LOWEST_TESTS:%=tests/test_%.py) && \
	quantmap init "$$scratch/study" && cd "$$scratch/study" && snakemake --dry-run --quiet

.venv/pyvenv.cfg:
	@"$(PYTHON)" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))' || \
	  { echo "quantmap needs Python 3.11, 3.12 or 3.13, and $(PYTHON) is not one. Name one: make PYTHON=/path/to/python3.13" >&2; exit 1; }
	"$(PYTHON)" -m venv .venv

.venv/installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) --editable '.[dev]'
	touch $@
