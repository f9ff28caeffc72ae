# Each target sets up .venv first. Another interpreter: make PYTHON=python3.12 demo
PYTHON ?= python3
BIN := .venv/bin
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
JOBS ?= 2

.PHONY: demo lab test test-slow notebooks assignments badges

demo: .venv/.core
	$(BIN)/python -m v2l_lite demo

lab: .venv/.course
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab notebooks/00_start_here.ipynb --ServerApp.root_dir=. $(ARGS)

test: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(ONE_THREAD) $(BIN)/pytest -n $(JOBS) --dist loadfile -m "not slow" \
		--nbval-lax --nbval-current-env --doctest-modules notebooks/[0-9]*.ipynb tests v2l_lite

test-slow: .venv/.test
	$(ONE_THREAD) $(BIN)/pytest -n $(JOBS) --dist loadfile -m slow tests

notebooks: .venv/.test
	$(BIN)/python tools/refresh_notebooks.py

assignments: .venv/.course
	$(BIN)/python -m tools.coursework build

badges:
	$(PYTHON) tools/badges.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "v2l_lite needs Python 3.11 or newer: make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/.course: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e ".[course,grading]"
	@touch .venv/.core $@

.venv/.test: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e ".[course,grading,cluster,test]"
	@touch .venv/.core .venv/.course $@
