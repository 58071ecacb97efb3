SHELL := bash
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/whyreplace
export PATH := $(CACHE)/bin:$(PATH)

INSTALL := scripts/install-tools
# Trunk rejects NO_COLOR=1, the usual spelling.
TRUNK := env -u NO_COLOR trunk
RELEASE := --release --cargo-profile page
WASM := --target wasm32-unknown-unknown --features web --lib --bin app --bin worker
SHELL_SCRIPTS = $(shell grep -rlE '^.!/(usr/)?bin/(env )?(ba)?sh' .ci scripts tests/engine tools)

.PHONY: catalog run dev build page page-tools dist manual bench screenshot test lint lint-rust lint-fuzz lint-js lint-scripts lint-workflows test-native test-page test-engine

run: page-tools
	$(TRUNK) serve $(RELEASE)

# Unoptimised, and kept out of dist/. The page reloads itself after each edit.
dev: page-tools
	$(TRUNK) serve --dist target/dev-page

build: page
	cargo build --locked --release

page: page-tools
	$(TRUNK) build $(RELEASE)

dist: page
	scripts/archive

manual: page
	$(INSTALL) mdbook
	mdbook build docs
	cp -R dist target/manual/app

bench: build
	$(INSTALL) chromium
	node tools/bench/run.js

screenshot: page
	$(INSTALL) chromium
	node scripts/screenshot.js

# Trunk runs offline, so that it uses the pinned tools; cargo therefore fetches first.
page-tools:
	$(INSTALL) wasm-target trunk wasm-bindgen wasm-opt node-packages
	cargo fetch --locked

test: lint test-native test-page

lint: lint-rust lint-fuzz lint-js lint-scripts

lint-rust:
	$(INSTALL) wasm-target rust-lint
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked $(WASM) -- -D warnings

lint-fuzz:
	RUSTFLAGS="--cfg fuzzing" cargo check --locked --package whyreplace-fuzz --no-default-features --target-dir target/fuzz

lint-js:
	$(INSTALL) node-packages
	node_modules/.bin/eslint --max-warnings 0
	node_modules/.bin/tsc

lint-scripts:
	$(INSTALL) shellcheck ruff mypy
	shellcheck $(SHELL_SCRIPTS)
	ruff check --no-cache
	mypy --cache-dir $(CACHE)/mypy-cache

lint-workflows:
	$(INSTALL) actionlint shellcheck
	actionlint .github/workflows/*.yml

test-native:
	cargo test --locked
	python3 -B -m unittest discover --start-directory tools/catalog

test-page: page
	$(INSTALL) chromium firefox mdbook
	node --test --test-concurrency=1 tests/browser/*.test.js

# Run by hand after editing tools/catalog/releases.toml. Its output is committed.
catalog:
	python3 -B tools/catalog/generate.py
	python3 -B tools/catalog/vocabulary.py

test-engine:
	cargo build --locked
	tests/engine/pulumi/prove
	tests/engine/terraform/prove
