PYTHON ?= python3
BIN := .venv/bin
DAY := --today 2026-06-01

.PHONY: demo test lint bench generate

# The example store has one error on purpose, so `check` exits 1.
demo: .venv/.installed
	rm -rf build/demo && $(BIN)/python examples/make_repository.py build/demo
	cd build/demo && ../../$(BIN)/memlint check --verbose $(DAY)
	cd examples && ../$(BIN)/memlint check memory $(DAY) || test $$? -eq 1
	cd examples && ../$(BIN)/memlint stale memory $(DAY)
	cd examples && ../$(BIN)/memlint graph memory $(DAY) --kind depends-on

test: .venv/.installed-test
	$(BIN)/pytest --quiet --numprocesses auto

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# On a regular install, as users have: an editable one starts more slowly.
bench:
	rm -rf build
	$(PYTHON) -m venv build/bench
	build/bench/bin/python -m pip install --quiet --disable-pip-version-check '.[bench]'
	build/bench/bin/python -m benchmarks $(SUITES)

generate: .venv/.installed
	$(BIN)/python tools/generate.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

# pip compiles bytecode for every install but an editable one.
define install
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '$1'
	@$(BIN)/python -m compileall -q memlint grammar registries
	@touch $@ .venv/.installed
endef

.venv/.installed: pyproject.toml | $(BIN)/python
	$(call install,.)

.venv/.installed-%: pyproject.toml | $(BIN)/python
	$(call install,.[$*])
