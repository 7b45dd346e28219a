PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-fast test-gpu test-slurm lint format

run: .venv/installed
	$(BIN)/context-ner run

# Each worker has a core. With more threads, they spend their time waiting for each other.
# The tests copy src/ many times, and each copy would be compiled anew.
test: lint
	$(BIN)/python -m compileall -q src
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

# The tests that start no Snakemake and no browser.
test-fast: .venv/installed
	OMP_NUM_THREADS=1 $(BIN)/pytest tests/unit --numprocesses=auto --maxprocesses=4

# Checks the GPU against the CPU, and prints its speed. It needs no download.
test-gpu: .venv/installed
	REQUIRE_GPU=1 $(BIN)/pytest tests/gpu/test_gpu.py

# Needs root on Debian or Ubuntu: it installs Slurm, and starts a cluster of one node.
test-slurm: .venv/installed
	NO_PRELOADING=1 $(BIN)/pytest tests/slurm/test_cluster.py

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

format: .venv/installed
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt Snakefile workflow

.venv/installed: pyproject.toml envs/constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint envs/constraints.txt --editable '.[dev]'
	touch $@
