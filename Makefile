# Needs only Python 3.11 or later and make. Each target installs what it needs into $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --constraint requirements.txt --editable
PACKAGE_LISTS := pyproject.toml requirements.txt

.PHONY: demo paper lab refresh api test lint bench

demo paper: $(VENV)/.installed
	$(BIN)/ppilib run $@ $(NOTEBOOKS)

lab: $(VENV)/.installed
	$(BIN)/jupyter lab notebooks

refresh: $(VENV)/.installed
	$(BIN)/ppilib refresh $(NOTEBOOKS)

api: $(VENV)/.installed
	$(BIN)/python tests/api_reference.py

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal $(PYTEST_ARGS)

lint: $(VENV)/.installed-test
	$(BIN)/ruff check ppilib tests notebooks
	$(BIN)/ruff format --check ppilib tests notebooks
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# Only the tables go to standard output.
bench: $(VENV)/.installed-bench
	@$(BIN)/python tests/benchmarks/run.py $(AREAS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("ppilib needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	@$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/.installed: $(PACKAGE_LISTS) | $(BIN)/python
	$(INSTALL) .
	@touch $@

$(VENV)/.installed-%: $(PACKAGE_LISTS) | $(BIN)/python
	@$(INSTALL) ".[$*]" >&2
	@touch $@ $(VENV)/.installed
