PYTHON ?= python3
VENV = .venv
PACKAGE = --editable .
BIN := $(VENV)/bin
BUILT_FROM := pyproject.toml setup.py $(wildcard kernels/*/*)

.PHONY: demo test lint docs wheels benchmarks clean

demo: $(VENV)/.package
	$(BIN)/xomino solve problems

test: $(VENV)/.extra-test
	$(BIN)/pytest -n auto --dist worksteal

lint: $(VENV)/.extra-test $(VENV)/.extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports
	npx --yes eslint@9 src/service/page

docs: $(VENV)/.extra-docs
	$(BIN)/mkdocs build --strict

benchmarks: $(VENV)/.extra-benchmarks
	$(BIN)/python -m benchmarks

wheels:
	.ci/wheels

clean:
	rm -rf .venv build dist *.egg-info src/*.so

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Xomino needs Python 3.11 to 3.14: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.package: $(BUILT_FROM) | $(BIN)/python
	@echo "Installing Xomino in $(VENV) and compiling its kernels; this takes a minute or two."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $(PACKAGE)
	@# From the folder above a clone named xomino, Python would import that clone as an empty package, since it asks an
	@# editable install last. A real package on its path comes first.
	@mkdir -p $(VENV)/checkout && ln -sfn "$(CURDIR)/src" $(VENV)/checkout/xomino
	@for site in $(VENV)/lib/python3*/site-packages; do echo ../../../checkout > $$site/xomino-checkout.pth; done
	@touch $@

# An extra's packages are installed by name, which spares compiling the kernels again.
$(VENV)/.extra-%: $(VENV)/.package
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["$*"], sep="\n")' > $@.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement $@.txt
	@touch $@
