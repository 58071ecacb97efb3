SHELL := bash
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/whyreplace
export PATH := $(CACHE)/bin:$(PATH)

INSTALL := scripts/install-tools
# Trunk rejects NO_COLOR=1, the usual spelling.
TRUNK := env -u NO_COLOR trunk
RELEASE := --release --cargo-profile page
WASM := --target wasm32-unknown-unknown --features web --lib --bins
SHELL_SCRIPTS = $(shell grep -rlE '^.!/(usr/)?bin/(env )?(ba)?sh' .ci scripts tests/engine tools)

.PHONY: catalog run dev build page page-tools npm-cli dist manual bench screenshot test lint lint-rust lint-fuzz lint-js lint-scripts lint-workflows test-native test-page test-package test-engine test-engine-all

run: page-tools
	$(TRUNK) serve $(RELEASE)

# Unoptimised, and kept out of dist/. The page reloads itself after each edit.
dev: page-tools
	$(TRUNK) serve --dist target/dev-page

build: page
	cargo build --locked --release

page: page-tools
	$(TRUNK) build $(RELEASE)

# The same target, features and profile as the page, so that the core is compiled once for both.
npm-cli: page-tools
	cargo build --locked --target wasm32-unknown-unknown --features web --profile page --bin whyreplace
	node scripts/pack-cli.js target/wasm32-unknown-unknown/page/whyreplace.wasm target/npm-cli

dist: page npm-cli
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

test: lint test-native test-page test-package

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
	$(INSTALL) chromium firefox webkit mdbook
	node --test --test-concurrency=1 tests/browser/*.test.js

test-package: dist
	cargo build --locked
	node --test tests/package/*.test.js

# Run by hand after editing tools/catalog/releases.toml. Its output is committed.
catalog:
	python3 -B tools/catalog/generate.py
	python3 -B tools/catalog/vocabulary.py
	tools/catalog/probe
	python3 -B tools/catalog/classify.py

# A fixed sample of test-engine-all, small enough for CI.
test-engine:
	cargo build --locked
	tests/engine/pulumi/prove --sample
	LAB_PULUMI=current tests/engine/pulumi/prove-repairs --kept
	tests/engine/pulumi/seeded/prove
	tests/engine/pulumi/printed/measure --current 103-106 --old 101
	tests/engine/terraform/prove --sample
	tests/engine/terraform/seeded/run --test-checks
	tests/engine/terraform/seeded/run 1-10 --kept
	tests/engine/refactors/run --test-checks
	tests/engine/refactors/run pulumi 1-5
	tests/engine/refactors/run tofu 1-10

test-engine-all:
	cargo build --locked
	tests/engine/pulumi/prove
	tests/engine/pulumi/prove --release 3.125
	tests/engine/pulumi/prove --kubernetes
	LAB_PULUMI=current tests/engine/pulumi/prove-repairs 1-40 --kept
	tests/engine/pulumi/prove-repairs 1-40 --kept
	tests/engine/pulumi/seeded/prove
	tests/engine/pulumi/seeded/prove 10001-10200
	tests/engine/pulumi/printed/measure --current 101-116 --old 101-106
	tests/engine/pulumi/prove-refactors
	tests/engine/terraform/prove
	tests/engine/terraform/prove-refactors
	tests/engine/terraform/confirm-catalog
	tests/engine/terraform/seeded/run --test-checks
	tests/engine/terraform/seeded/run 17001-17200 --kept
	tests/engine/terraform/seeded/run 17001-17200 --kept --engine terraform
	tests/engine/refactors/run pulumi 1-40
	tests/engine/refactors/run tofu 1-40
