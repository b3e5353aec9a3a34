LINT = go tool -modfile=tools/go.mod golangci-lint

.PHONY: build test lint bench

build:
	CGO_ENABLED=0 go build -o injecbench ./cmd/injecbench

test:
	go test ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	$(LINT) run ./...

bench:
	go test -run '^$$' -bench . -benchmem ./...
