PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint system

# `make run TARGET=path/to/project` opens that project.
run: .venv/installed
	$(BIN)/graph-inspector $(if $(TARGET),"$(TARGET)")

test: .venv/installed .venv-oldest/installed
	$(BIN)/pytest -n 2

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

system:
	@sh scripts/prepare-system.sh "$(PYTHON)"

.venv/installed: pyproject.toml | system
	test -x $(BIN)/uv || { "$(PYTHON)" -m venv .venv && $(BIN)/python -m pip install --quiet uv; }
	$(BIN)/uv pip install --python .venv -e ".[dev]"
	touch $@

# The barest project that we support: the oldest LangGraph and nothing else.
# LangGraph 1.0 admits later releases of its own langgraph-prebuilt, but cannot import them.
.venv-oldest/installed: | .venv/installed
	$(BIN)/uv venv --allow-existing --python $(BIN)/python .venv-oldest
	$(BIN)/uv pip install --python .venv-oldest "langgraph==1.0.*" "langgraph-prebuilt<1.0.9"
	touch $@
