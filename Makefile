PYTHON ?= python3
BIN := .venv/bin
BUILT_FROM := pyproject.toml setup.py $(wildcard kernels/*/*)

.PHONY: demo test lint docs wheels benchmarks clean

demo: .venv/.package
	$(BIN)/xomino solve problems

test: .venv/.extra-test
	$(BIN)/pytest -n auto

lint: .venv/.extra-test .venv/.extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports
	npx --yes eslint@9 src/service/page

docs: .venv/.extra-docs
	$(BIN)/mkdocs build --strict

benchmarks: .venv/.extra-benchmarks
	$(BIN)/python -m benchmarks

wheels:
	.ci/wheels

clean:
	rm -rf .venv build dist *.egg-info src/*.so

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Xomino needs Python 3.11 to 3.14: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.package: $(BUILT_FROM) | $(BIN)/python
	@echo "Installing Xomino in .venv and compiling its kernels; this takes a minute or two."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

# An extra's packages are installed by name, which spares compiling the kernels again.
.venv/.extra-%: .venv/.package
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["$*"], sep="\n")' > $@.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement $@.txt
	@touch $@
