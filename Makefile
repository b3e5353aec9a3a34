LINT = go tool -modfile=tools/go.mod golangci-lint
CHROMIUM ?= chromium

.PHONY: build test lint bench test-browser lint-workflows screenshot

build:
	CGO_ENABLED=0 go build -o injecbench ./cmd/injecbench

test:
	go test ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go vet -tags browser ./...
	$(LINT) run --build-tags browser ./...

bench:
	go test -run '^$$' -bench . -benchmem ./...

test-browser:
	CHROMIUM='$(CHROMIUM)' go test -tags browser -count=1 -run InABrowser ./internal/report

lint-workflows:
	go tool -modfile=tools/actionlint.mod actionlint examples/ci/github*.yml

# Draws docs/report.png from the shipped corpus. Chromium starts as root only with --no-sandbox.
screenshot: build
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && \
	./injecbench run corpora --out "$$dir" --format html > "$$dir/report.html" && \
	'$(CHROMIUM)' --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
		--disable-component-update --disable-sync $$(test "$$(id -u)" != 0 || echo --no-sandbox) --user-data-dir="$$dir/profile" \
		--hide-scrollbars --window-size=1240,1400 --screenshot=docs/report.png "file://$$dir/report.html"
