PYTHON ?= python3
BIN := .venv/bin
OLD_SAVERS := .venv-saver-0.2/installed .venv-saver-0.6/installed .venv-saver-1.0/installed

.PHONY: run test lint bench bench-features system postgres browser

# `make run TARGET=path/to/project` opens that project.
run: .venv/installed
	$(BIN)/graph-inspector $(if $(TARGET),"$(TARGET)")

test: .venv/installed .venv-oldest/installed $(OLD_SAVERS) postgres browser
	$(BIN)/pytest -n 2

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m tests.benchmarks

bench-features: .venv/installed postgres
	$(BIN)/python -m tests.benchmarks.features

system:
	@sh scripts/prepare-system.sh "$(PYTHON)"

postgres: | system
	@sh scripts/prepare-postgres.sh

browser: postgres
	@sh scripts/prepare-browser.sh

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

# Earlier releases of LangGraph with the SQLite savers of their day, to write the files that tests open.
SAVER_0.2 := "langgraph==0.2.60" "langgraph-checkpoint-sqlite==2.0.11"
SAVER_0.6 := "langgraph==0.6.*" "langgraph-checkpoint-sqlite==3.0.*"
SAVER_1.0 := "langgraph==1.0.*" "langgraph-prebuilt<1.0.9" "langgraph-checkpoint-sqlite==3.*"
.venv-saver-%/installed: | .venv/installed
	$(BIN)/uv venv --allow-existing --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --python $(@D) $(SAVER_$*)
	touch $@
