# build, test, fuzz and dist need only Go. generate, check and bench also need Node.js.

COMPILER := cmd/ksygen/js/node_modules/.package-lock.json
OOZ := internal/dev/bench/js/node_modules/.package-lock.json
LINTERS := internal/dev/lint/node_modules/.package-lock.json
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
FUZZTIME ?= 10m
# The last release, whose exported Go names must keep working unless CHANGELOG.md names them.
RELEASE := c251003

.PHONY: build test generate check lint lint-js check-generated check-api parity sweep race portable wine fuzz bench dist

build:
	CGO_ENABLED=0 go build -ldflags '-X main.version=$(VERSION)' -o kdump ./cmd/kdump

# From a cold cache, most of the checks' time is compiling. That takes half as long without
# inlining, debug data and frequent collections, and with the same flags it is done only once,
# for copies of the project too. race and wine test the optimized code.
CHECKS := test lint check-generated check-api parity sweep portable
GCFLAGS := -l -dwarf=false
$(CHECKS): export GOFLAGS += -trimpath '-gcflags=all=$(GCFLAGS)'
$(CHECKS): export CGO_ENABLED := 0
$(CHECKS) race: export GOGC := 400
portable: GCFLAGS += -N

# make check runs vet, and builds the packages that have no tests.
test:
	go test -vet=off $$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' ./...)

generate: $(COMPILER)
	go run ./cmd/ksygen

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund

check: lint lint-js check-generated check-api parity sweep

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change:" $$unformatted; exit 1; }
	go vet -tags parity,sweep ./...
	go run honnef.co/go/tools/cmd/staticcheck -tags parity,sweep ./...

lint-js: $(LINTERS)
	internal/dev/lint/node_modules/.bin/tsc -p internal/dev/lint
	internal/dev/lint/node_modules/.bin/eslint -c internal/dev/lint/eslint.config.js --max-warnings 0 cmd internal

check-generated: $(COMPILER)
	@fresh=$$(mktemp -d); trap 'rm -rf "$$fresh"' EXIT; \
	go run ./cmd/ksygen -strict -o "$$fresh" && diff -r gen "$$fresh/gen" && diff -r internal/fragment "$$fresh/internal/fragment" || { echo "the generated code is not what the specs give; run make generate"; exit 1; }

check-api:
	@git rev-parse --quiet --verify HEAD~1 >/dev/null 2>&1 || { echo "check-api is skipped: this copy has no history to compare with"; exit 0; }; \
	set -e; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; module=$$(go list -m); \
	go build -o "$$work/apidiff" golang.org/x/exp/cmd/apidiff; \
	mkdir "$$work/released"; git archive -o "$$work/source.tar" $(RELEASE); tar -xf "$$work/source.tar" -C "$$work/released"; \
	(cd "$$work/released" && ../apidiff -m -w ../released.api $$module); \
	"$$work/apidiff" -m -incompatible "$$work/released.api" $$module >"$$work/breaks" 2>"$$work/log" || { cat "$$work/log"; exit 1; }; \
	go run ./internal/dev/breaks CHANGELOG.md <"$$work/breaks"

parity: $(COMPILER)
	go test -count=1 -tags parity -run 'Parity|OtherLanguages|Features|DropIn' ./internal/content/tree ./cmd/ksygen

# The long tests lie behind a build tag. Only the packages that have some are run.
sweep:
	go test -timeout 30m -tags sweep $$(grep -rl --include='*_test.go' '^//go:build.*sweep' . | xargs -n 1 dirname | sort -u)

# The detector is ten times slower, so it leaves out the corpus.
# By default it also sleeps a second at the end of each command of a script.
race:
	KDUMP_CORPUS=none GORACE=atexit_sleep_ms=0 go test -race -gcflags=all=-dwarf=false -short -timeout 30m -vet=off ./...

portable:
	GOARCH=386 go vet ./...
	GOARCH=386 go build -o /dev/null ./cmd/kdump
	GOOS=windows GOARCH=arm64 go vet ./cmd/kdump

wine:
	.ci/wine

fuzz:
	@grep -r --include='*_test.go' '^func Fuzz' . | sed 's|/[^/]*:func | |; s|(.*||' | sort | \
	while read package target; do go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x $$package || exit 1; done

bench: build $(OOZ)
	go run ./internal/dev/bench $(BENCHFLAGS)

dist:
	go run ./internal/dev/dist -version '$(VERSION)'
