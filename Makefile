PYTHON ?= python3
PORT ?= 8000
DATA_DIR ?= $(HOME)/.local/share/oborotka-demo

BIN := .venv/bin
INSTALLED := .venv/.installed
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c .ci/constraints.txt
UV := $(BIN)/uv pip install --quiet --system-certs --python $(BIN)/python --compile-bytecode -c .ci/constraints.txt
BY_GROUP := --dist loadgroup --no-loadscope-reorder
NODE := .venv/node
CONSOLE_TOOLS := .console/node_modules/.package-lock.json
WITH_NODE := PATH="$$PWD/$(NODE)/bin:$$PWD/.console/node_modules/.bin:$$PATH"
OPENAPI := import json, unittest.mock, api.app; print(json.dumps(api.app.create_app(unittest.mock.Mock(probes={})).openapi()))

.PHONY: help install demo test test-fast test-console lint lint-python lint-console programs format docs bench chaos constraints released

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 14

install: $(INSTALLED) ## Create .venv with the pinned libraries

demo: $(INSTALLED) ## Run the whole system with an invented group of companies (PORT, DATA_DIR)
	exec $(BIN)/oborotka up --demo --port $(PORT) --data-dir "$(DATA_DIR)"

test: $(INSTALLED) test-console ## Run every test, in three processes; they start the services that they need
	$(BIN)/python -m pytest -n 3 $(BY_GROUP) $(ARGS)

test-fast: $(INSTALLED) test-console ## Test the business rules and the released interface, with no service
	$(BIN)/python -m pytest -n 2 $(BY_GROUP) tests/unit tests/compatibility/test_surface.py -m "not slow" $(ARGS)

test-console: | $(NODE)/bin/node ## Test the console's logic, with no browser
	$(WITH_NODE) node --test --test-reporter=dot --import ./tests/unit/console/browser.js "tests/unit/console/*.test.js"

programs: $(INSTALLED) ## Download Kafka, Postgres, S3 and Tesseract now, not at their first use
	$(BIN)/python -m tests.support.programs

lint: lint-python lint-console ## Check formatting, lint, types, layers and the docs

lint-python: $(INSTALLED) ## The same without the console
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m pytest -q tests/unit/docs

lint-console: $(INSTALLED) $(CONSOLE_TOOLS) ## Check the console alone, its types against the API as it is now
	$(WITH_NODE) biome ci --error-on-warnings
	$(BIN)/python -c '$(OPENAPI)' > .console/openapi.json
	$(WITH_NODE) openapi-typescript .console/openapi.json --default-non-nullable=false --output .console/openapi.d.ts
	$(WITH_NODE) tsc --project .console

format: $(INSTALLED) $(CONSOLE_TOOLS) ## Format the Python, the JavaScript and the CSS
	$(BIN)/ruff format
	$(WITH_NODE) biome check --write --linter-enabled=false

docs: $(INSTALLED) ## Write docs/reference and docs/contracts from the code
	$(BIN)/python -m docs.make_reference
	$(BIN)/oborotka contracts docs/contracts > /dev/null

bench: $(INSTALLED) ## Run the benchmarks
	$(BIN)/python -m benchmarks $(ARGS)

chaos: $(INSTALLED) ## Run the long fault test
	$(BIN)/python -m tests.chaos $(ARGS)

constraints: | $(BIN)/python ## Pin the libraries of pyproject.toml again (ARGS=--upgrade takes the newest)
	$(PIP) uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make constraints" --quiet --output-file .ci/constraints.txt $(ARGS)

released: $(INSTALLED) ## Record what a release promises, for the compatibility tests (REV=its commit)
	$(BIN)/python -m tests.compatibility $(REV)

# uv is several times quicker, but only pip reads pip.conf, which may name the one index in reach.
$(INSTALLED): pyproject.toml .ci/constraints.txt | $(BIN)/python
	$(PIP) uv
	$(UV) -e ".[dev]" || $(PIP) -e ".[dev]"
	@touch $@

$(CONSOLE_TOOLS): .console/package.json .console/package-lock.json | $(NODE)/bin/node
	$(WITH_NODE) npm ci --prefix .console

# From conda-forge, like the tests' services: Debian's Node is too old to load the console.
$(NODE)/bin/node: | $(INSTALLED)
	prefix=$$($(BIN)/python -c 'from cli.programs.install import ensure; print(ensure("nodejs=24"))') && ln -sfn "$$prefix" $(NODE)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }
