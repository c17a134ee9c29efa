# build and test need only Go. generate, check and bench also need Node.js.

JS := cmd/ksygen/js
COMPILER := $(JS)/node_modules/.package-lock.json

.PHONY: build test generate check lint check-generated

build:
	go build -o kdump ./cmd/kdump

test:
	go test ./...

generate: $(COMPILER)
	go run ./cmd/ksygen

$(COMPILER): $(JS)/package-lock.json
	cd $(JS) && npm ci --no-audit --no-fund

check: lint check-generated

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change:" $$unformatted; exit 1; }
	go vet ./...
	go run honnef.co/go/tools/cmd/staticcheck ./...

check-generated: $(COMPILER)
	@fresh=$$(mktemp -d); trap 'rm -rf $$fresh' EXIT; \
	go run ./cmd/ksygen -o $$fresh && diff -r gen $$fresh || { echo "gen/ is not what the specs give; run make generate"; exit 1; }
