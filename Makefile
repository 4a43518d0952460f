PYTHON ?= python3
VENV ?= .venv
SEED ?= 1
FUZZ_SEEDS ?= 40
UPSTREAM ?= ..
API ?= $(UPSTREAM)/api
CVO ?= $(UPSTREAM)/cluster-version-operator
LIBRARY_GO ?= $(UPSTREAM)/library-go
HYPERSHIFT ?= $(UPSTREAM)/hypershift
OLD ?= main
BIN := $(VENV)/bin

.PHONY: demo test fuzz lint docs wheel mutants drift ecosystem

demo: $(VENV)/.has-run
	$(BIN)/payload-lint testdata/example/manifests || test $$? = 1

test: $(VENV)/.has-test
	$(BIN)/pytest -n auto --dist worksteal $(TESTS)

fuzz: $(VENV)/.has-test
	FUZZ_SEEDS=$(FUZZ_SEEDS) $(BIN)/pytest -n auto --dist worksteal tests/integration/test_robustness.py tests/integration/test_fix_properties.py \
	  tests/integration/test_component_verdicts.py tests/integration/test_unknown_values.py tests/integration/test_go_templates.py

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

docs: $(VENV)/.has-run
	$(BIN)/python -m tools.make_reference

# The tests import the installed wheel, since linter/ and rules/ are not on their path.
wheel: $(VENV)/.has-dev
	test -z "$$TAG" || test "$$TAG" = "v$$($(BIN)/payload-lint --version | cut -d ' ' -f 2)"
	rm -rf dist .tools/wheel
	$(BIN)/python -m build --outdir dist
	$(PYTHON) -m venv .tools/wheel
	.tools/wheel/bin/pip install --quiet --disable-pip-version-check "$$(echo dist/*.whl)[test]"
	.tools/wheel/bin/pytest -n auto --dist worksteal $(TESTS)

mutants: $(VENV)/.has-mutants
	$(BIN)/python -m tools.mutants --seed $(SEED)

drift: $(VENV)/.has-run
	@$(BIN)/python -m tools.drift --api '$(API)' --cvo '$(CVO)' --library-go '$(LIBRARY_GO)' --hypershift '$(HYPERSHIFT)' $(ARGS)

ecosystem: $(VENV)/.has-run
	@$(BIN)/python -m tools.ecosystem --old '$(OLD)' $(ARGS)

# .has-run is the plain install; any other name is an extra in pyproject.toml.
$(VENV)/.has-%: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "payload-lint needs Python 3.11 or later: make PYTHON=...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.$(if $(filter run,$*),,[$*])'
	$(BIN)/python -m compileall -q linter rules
	touch $@
