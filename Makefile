PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
# Between them, these use every dependency.
LOWEST_TESTS := tests/server/test_serve.py tests/server/test_seats.py tests/server/test_upgrade_offers.py \
	tests/store/test_contract.py tests/records/test_commands.py tests/records/test_rosters.py \
	tests/clients/test_terminal.py tests/test_install.py tests/test_third_game.py \
	tests/clients/test_types.py::test_the_games_types_are_current

.PHONY: run demo test test-lowest soak lint bench planarally wine engines

run: .venv/.run
	$(BIN)/scarlog serve $(ARGS)

demo: .venv/.run
	$(BIN)/scarlog demo $(ARGS)

# One worker more than two cores, as tests often wait for a server or a browser.
test: .venv/.test
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

# The oldest release of each dependency that pyproject.toml allows. The test tools may not move them.
test-lowest: .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --compile-bytecode --resolution lowest-direct \
		--requirements pyproject.toml --extra postgres --editable .
	$(BIN)/uv pip freeze --quiet --python $(LOWEST) --exclude-editable > $(LOWEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/pins.txt --editable '.[test]'
	$(LOWEST)/bin/pytest -n 3 --dist worksteal $(or $(ARGS),$(LOWEST_TESTS))

soak: .venv/.dev
	SCARLOG_SOAK=1 $(BIN)/pytest -n 2 --dist worksteal -rP tests/promises tests/records/test_damage.py

bench: .venv/.dev benchmarks/peers/node_modules
	$(BIN)/pip install --quiet --requirement benchmarks/requirements.txt
	$(BIN)/python -m benchmarks $(ARGS)

# A fight in a real PlanarAlly, which must already be built. See docs/planarally.md.
planarally: .venv/.dev
	$(BIN)/python -m tests.planarally.real $(PLANARALLY) $(ARGS)

# The demo and the server's main tests, on Windows Python under Wine.
wine: .venv/.dev
	$(BIN)/python -m tests.wine $(ARGS)

# A short evening in Firefox and in WebKit. See CONTRIBUTING.md for what it needs.
engines: .venv/.dev node_modules
	xvfb-run --auto-servernum $(BIN)/python -m tests.engines $(ARGS)

lint: .venv/.dev .links node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=.links $(BIN)/lint-imports --no-logo
	npm run --silent check

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.test: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

# It includes the test extra, and is large enough that uv is worth installing first.
.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python .venv --editable '.[dev]'
	touch $@ .venv/.test

node_modules benchmarks/peers/node_modules: %node_modules: %package-lock.json
	npm ci --no-audit --no-fund --prefix ./$*
	touch $@

# mypy and import-linter cannot follow setuptools' package-dir, so they read a tree of links.
.links:
	mkdir -p $@/scarlog
	for folder in domain migrations projections server; do ln -s ../../$$folder $@/scarlog/; done
	ln -s ../../clients/python $@/scarlog/client
