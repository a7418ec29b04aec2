PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock
STORE ?= $(if $(SITES),leadscrawl.db,demo.db)

DEMO_PROJECT := --project leadscrawl/demo/project.toml
ELASTICSEARCH := http://127.0.0.1:9200
OPENSEARCH_ENV ?= .tools/opensearch

# Containers often set it, and then each of the tests' many processes compiles what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint install lock opensearch neural kibana

run: install
ifdef SITES
	$(BIN)/leadscrawl crawl $(foreach site,$(SITES),'$(site)') --store '$(STORE)' $(OPTIONS); \
		status=$$?; $(BIN)/leadscrawl report prices --store '$(STORE)' && exit $$status
else
	$(BIN)/leadscrawl demo --store '$(STORE)'
	$(BIN)/leadscrawl report changes --store '$(STORE)'
	$(BIN)/leadscrawl report position --store '$(STORE)'
endif
	@echo "To see it in a browser, run: $(BIN)/leadscrawl $(if $(SITES),,$(DEMO_PROJECT) )serve --store $(STORE)"

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder \
		$(OPTIONS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(VENV)/.installed

# For the tests that are skipped without them.
opensearch:
	test -d '$(OPENSEARCH_ENV)/libexec/opensearch' || micromamba create --quiet --yes \
		--prefix '$(abspath $(OPENSEARCH_ENV))' --channel conda-forge opensearch=3.5.0

neural: $(VENV)/.dev
	$(INSTALL) --no-compile --editable '.[neural]' 'torch==2.13.0'

# Needs Docker. Starts Elasticsearch and Kibana, loads the demo, and checks each panel's query.
kibana: $(VENV)/.dev
	PROJECT_FOLDER='$(CURDIR)' PROJECT_USER=0 docker compose -f deploy/compose.yaml \
		up --detach --wait elasticsearch kibana
	$(BIN)/leadscrawl demo --store $(ELASTICSEARCH)
	$(BIN)/leadscrawl kibana install http://127.0.0.1:5601 --store $(ELASTICSEARCH)
	SEARCH_SERVER_URL=$(ELASTICSEARCH) $(BIN)/pytest tests/kibana/test_kibana_figures.py

lock:
	uv pip compile pyproject.toml --universal --python-version 3.11 --no-annotate --no-header \
		--extra dev --extra fleet --extra geoip --extra parquet --output-file requirements.lock

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"leadscrawl needs Python 3.11 or newer. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q leadscrawl
	@touch $@

$(VENV)/.dev: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) --editable '.[dev,fleet,geoip,parquet]'
	$(BIN)/python -m compileall -q leadscrawl
	@touch $@ $(VENV)/.installed
