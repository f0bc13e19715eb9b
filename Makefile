PYTHON ?= python3
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint constraints.txt

# The tests start many processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint wheel-test bench

demo: .venv/.installed
	$(BIN)/riskclass demo

test: .venv/.installed-test
	$(BIN)/pytest --quiet --numprocesses auto --dist loadfile --no-loadscope-reorder

lint: .venv/.installed-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-test: .venv/.installed-test
	scripts/check_wheel.sh

bench: .venv/.installed-bench
	for script in $(filter-out %/harness.py %/release.py,$(wildcard benchmarks/*.py)); do PYTHONPATH=. $(BIN)/python $$script || exit; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/.installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --no-compile --editable '.[$*]'
	touch $@ .venv/.installed
