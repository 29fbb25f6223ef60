PYTHON ?= python3
BIN := .venv/bin
# Programs from conda-forge, for the targets that need them. micromamba must be on PATH.
TOOLS ?= $(CURDIR)/.tools
CREATE := micromamba create --quiet --yes --channel conda-forge --override-channels --prefix
WITH_TOOLS := PATH="$(TOOLS)/clients/bin:$$PATH" KUBEBUILDER_ASSETS="$(TOOLS)/1.34/bin"

.PHONY: demo test lint tools live conformance profiles catalog bench fuzz

demo: .venv/installed
	@$(BIN)/vaplint check samples/k0s-restart/broken; test $$? -eq 1

test: .venv/dev
	$(BIN)/pytest -n auto

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

tools: $(TOOLS)/clients

live: .venv/dev tools $(TOOLS)/1.34
	$(WITH_TOOLS) $(BIN)/pytest -m 'live and not slow'

conformance: .venv/dev tools $(TOOLS)/1.30 $(TOOLS)/1.32 $(TOOLS)/1.33 $(TOOLS)/1.34
	$(BIN)/python -m tests.conformance $(ARGS) $(TOOLS)/1.30 $(TOOLS)/1.32 $(TOOLS)/1.34
	$(WITH_TOOLS) VAPLINT_UPGRADE_FROM="$(TOOLS)/1.32" VAPLINT_UPGRADE_TO="$(TOOLS)/1.33" $(BIN)/pytest -m slow

profiles: .venv/dev $(TOOLS)/1.32 $(TOOLS)/1.33 $(TOOLS)/1.34
	$(BIN)/python -m tests.conformance.boots writes $(TOOLS)/1.32 $(TOOLS)/1.33
	$(BIN)/python -m tests.conformance.boots fatal $(TOOLS)/1.34

catalog: .venv/dev tools
	$(WITH_TOOLS) $(BIN)/python -m tests.catalog $(ARGS)

bench: .venv/dev tools
	$(BIN)/python -m compileall -q vaplint rules
	$(WITH_TOOLS) $(BIN)/python -m benchmarks $(ARGS)

fuzz: .venv/dev
	VAPLINT_TEST_PROFILE=fuzz $(BIN)/pytest -n auto tests/test_reader_properties.py tests/test_fix_properties.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

$(TOOLS)/clients:
	$(CREATE) $@ kustomize kubernetes-helm kubernetes-client=1.34 conftest actionlint helmfile

$(TOOLS)/1.%:
	$(CREATE) $@ kubernetes-server=1.$* etcd
