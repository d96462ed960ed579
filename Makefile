# `make help` lists the targets.

CARGO ?= cargo
PYTHON ?= python3
TUNE_TIME ?= 1m
FUZZ_SECONDS ?= 600
ANSMITH := $(or $(CARGO_TARGET_DIR),target)/release/ansmith

# The practice inputs: inputs/TASK/practice-FAMILY.in. The large ones are not committed.
SPORTS := one-price coprime square outliers binary mixed sparse blocks conflicts exact
DISPARITY := path county towns nation hamlets
DISTRICTS := townships precincts
ISLAND := hills random diagonal
PRACTICE := $(SPORTS:%=inputs/sports/practice-%.in) \
            $(DISPARITY:%=inputs/disparity/practice-%.in) \
            $(DISTRICTS:%=inputs/districts/practice-%.in) \
            $(ISLAND:%=inputs/island/practice-%.in)

.PHONY: all build inputs status tune report bench test test-kills test-cluster test-browser test-export fuzz clean help

all: inputs ## Build, write the practice inputs, and run every config
	$(ANSMITH) run

build: ## Build the release binary
	$(CARGO) build --release --locked

inputs: build $(PRACTICE) ## Write the practice inputs that are missing

$(PRACTICE): | build
	$(ANSMITH) gen $(notdir $(@D)) $(patsubst practice-%.in,%,$(@F)) -o $@

status: build ## Grade and show what is stored
	$(ANSMITH) status

tune: inputs ## Tune the searches for TUNE_TIME each; TUNE_FLAGS=--write keeps the winners
	$(ANSMITH) tune configs/sports.toml --time $(TUNE_TIME) $(TUNE_FLAGS)
	$(ANSMITH) tune configs/disparity.toml --time $(TUNE_TIME) $(TUNE_FLAGS)
	$(ANSMITH) tune configs/districts.toml --time $(TUNE_TIME) $(TUNE_FLAGS)

report: inputs ## Write report.html
	$(ANSMITH) report -o report.html

bench: build ## Measure the tasks beside the peers that are installed; GRAPHS adds maps
	$(PYTHON) scripts/bench/sports.py --bin $(ANSMITH)
	$(PYTHON) scripts/bench/disparity.py --bin $(ANSMITH) $(GRAPHS)
	$(PYTHON) scripts/bench/districts.py --bin $(ANSMITH) $(GRAPHS)
	$(PYTHON) scripts/bench/recom.py --bin $(ANSMITH)
	$(PYTHON) scripts/bench/island.py --bin $(ANSMITH)
	$(PYTHON) scripts/bench/annealing.py
	$(PYTHON) scripts/bench/workbench.py --bin $(ANSMITH)
	$(PYTHON) scripts/bench/tuning.py --bin $(ANSMITH)
	$(PYTHON) scripts/bench/shapes.py --bin $(ANSMITH)
	$(PYTHON) scripts/bench/export.py --bin $(ANSMITH)

test: ## Run all tests that need nothing but Rust
	$(CARGO) test --locked --tests
	$(CARGO) test --locked --doc

test-kills: ## Kill 500 runs, and check that nothing is lost
	$(CARGO) test --locked --test cli -- --ignored kills

test-cluster: build ## Run scripts/slurm.sh on a one-node Slurm (needs slurm-wlm and munge)
	ANSMITH=$(ANSMITH) tests/cluster.sh

test-browser: build ## Check the report in Chromium (needs chromium and Python's playwright)
	$(PYTHON) tests/browser/report.py $(ANSMITH)

test-export: build ## Check exports with GDAL, GEOS and Chromium (needs gdal-bin, chromium, and Python's shapely and playwright)
	$(PYTHON) tests/export/gis.py $(ANSMITH)
	$(PYTHON) tests/export/page.py $(ANSMITH)

fuzz: ## Fuzz each group of readers for FUZZ_SECONDS (needs a C++ compiler)
	fuzz/run.sh $(FUZZ_SECONDS)

clean: ## Remove the build and the report; answers stay
	$(CARGO) clean
	rm -f report.html

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' Makefile
