PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test test-long check site bench

demo: .venv/installed
	$(BIN)/poise train maze --seeds 100 --out out/maze.npz
	$(BIN)/poise study pendulum --out out/pendulum

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 -m "not long"

test-long: .venv/installed
	$(BIN)/pytest --numprocesses 2 -m long

site: .venv/installed
	$(BIN)/sphinx-build docs out/site

check: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[bench]"
	$(BIN)/python benchmarks

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
