PYTHON ?= python3
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

# The tests start hundreds of interpreters, and each would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install test test-servers test-openspiel test-deploy lint bench soak

run: .venv/installed  ## the whole service; pass options as ARGS="--port 8001"
	@exec $(BIN)/escalera up $(ARGS)

install: .venv/installed

test: .venv/installed-dev  ## on PostgreSQL and Redis when DATABASE_URL is set
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder -m "not servers" $(ARGS)

test-servers: .venv/installed-dev  ## the slow tests that each start a site or servers of their own
	$(BIN)/pytest -n 2 --dist loadfile -m servers $(ARGS)

test-openspiel: .venv/installed-dev  ## every game of OpenSpiel, held against OpenSpiel itself
	$(BIN)/pytest -n 2 tests/engine/openspiel_sweep.py $(ARGS)

test-deploy: .venv/installed-dev  ## deploy/ in emulated machines; one of them: ARGS="--only docker"
	$(BIN)/python -m tests.deploy $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-dev .venv/peers/installed  ## one of them: ARGS=playouts
	$(INSTALL) ziglang
	$(BIN)/python -m bench $(ARGS)

soak: .venv/installed-dev  ## a term in an hour, while parts are killed; or ARGS="--minutes 4"
	$(BIN)/python -m bench.soak $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Escalera needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[dev]'
	@touch $@ .venv/installed

# Other people's engines, for the benchmark. Kaggle's own dependencies are large and not needed.
.venv/peers/installed: | $(BIN)/python
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/pip install --quiet --no-deps kaggle-environments==1.33.2
	.venv/peers/bin/pip install --quiet --no-warn-conflicts jsonschema requests open_spiel==2.0.2 msgspec
	@touch $@
