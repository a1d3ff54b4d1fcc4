PYTHON ?= python3
MARKS = not slow
BIN := .venv/bin
# Python compiles a library's files as it first needs them, which is quicker than pip doing them all.
# It has to keep them, or every new process would take seconds to start.
unexport PYTHONDONTWRITEBYTECODE
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable
PYTEST := $(BIN)/python -m pytest --numprocesses auto --dist loadfile

.PHONY: demo test test-slow test-all lint bench lab install

demo: .venv/.installed
	@$(BIN)/python examples/demo.py

test: .venv/.installed-dev
	$(PYTEST) -m '$(MARKS)'

test-slow: .venv/.installed-dev
	$(PYTEST) -m slow

test-all:
	$(MAKE) test MARKS=

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lab: .venv/.installed-lab
	$(BIN)/jupyter lab notebooks

bench: .venv/.installed-dev
	$(INSTALL) '.[bench]'
	@$(BIN)/python -m benchmarks

install: .venv/.installed

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "dicesim needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch $@ .venv/.installed

.venv/.installed-lab: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[notebook]'
	@touch $@ .venv/.installed
