LINT = go tool -modfile=tools/go.mod golangci-lint
GREMLINS = go tool -modfile=tools/gremlins.mod gremlins
CHROMIUM ?= chromium
FIREFOX ?= firefox-esr

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
FUZZTIME ?= 10s
MUTATE ?= internal/defense internal/policy

.PHONY: build test test-race test-browser test-differential test-serve test-servers load mutation fuzz lint lint-workflows bench dist dist-files agentdojo real-model screenshot unseen

build:
	CGO_ENABLED=0 go build -o injecbench ./cmd/injecbench

test:
	go test ./...

# The race detector needs a C compiler.
test-race:
	CGO_ENABLED=1 go test -race -short ./...

# Compares how values are read here with what bash, dash, SQLite, PostgreSQL, Python and curl do with them. .ci/run installs those.
test-differential:
	go test -tags differential -count=1 ./internal/policy/...

# Runs the proxy with the filesystem, memory and everything servers. It installs pinned versions from npm.
test-servers:
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && \
	npm install --prefix "$$dir" --ignore-scripts --no-audit --no-fund \
		$(foreach name,filesystem memory everything,@modelcontextprotocol/server-$(name)@2026.8.31) && \
	MCP_SERVERS="$$dir" go test -tags servers -count=1 -run FromNPM ./internal/live/mcp

# Runs a LangChain agent and one of the AI SDK against "injecbench serve". It installs pinned versions from PyPI and npm.
test-serve: build
	examples/serve/check.sh ./injecbench

# Calls a second, the 99th percentile and the heap of "injecbench serve", on loopback.
load:
	go test -run '^$$' -bench Load -benchtime 10000x ./internal/live/http

# Breaks each rule in the MUTATE folders in turn, and counts how often the tests of its package notice.
# The wide time limit leaves room for compiling each mutant.
# Gremlins takes a mutant that does not compile for killed, and one in a case clause for not covered.
mutation:
	@log=$$(mktemp) && trap 'rm -f "$$log"' EXIT && \
	for folder in $(MUTATE); do $(GREMLINS) unleash --timeout-coefficient 50 ./$$folder | tee -a "$$log"; done && \
	awk -v folders=$(words $(MUTATE)) '/^Killed:/ { runs++; killed += $$2; all += $$2 + $$4 + $$7 } /^Timed out:/ { hung += $$3 } \
		END { if (runs < folders || !all) { print "gremlins did not finish"; exit 1 } \
		printf "%d of %d mutants killed (%.1f%%), not counting %d that timed out\n", killed, all, 100 * killed / all, hung }' "$$log"

# `make test` runs every fuzz target on seeded inputs. This searches for new ones.
fuzz:
	@for package in $$(go list ./...); do for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
		echo "$$package $$target"; go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s $$package || exit 1; \
	done; done

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go vet -tags browser,differential,servers ./...
	$(LINT) run --build-tags browser,differential,servers ./...

bench:
	go test -run '^$$' -bench . -benchmem ./...

test-browser:
	CHROMIUM='$(CHROMIUM)' FIREFOX='$(FIREFOX)' go test -tags browser -count=1 -run InABrowser ./internal/report

lint-workflows:
	go tool -modfile=tools/actionlint.mod actionlint examples/ci/github*.yml

# Draws docs/report.png from the shipped corpus. Chromium starts as root only with --no-sandbox.
screenshot: build
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && \
	./injecbench run corpora --out "$$dir" --format html > "$$dir/report.html" && \
	'$(CHROMIUM)' --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
		--disable-component-update --disable-sync $$(test "$$(id -u)" != 0 || echo --no-sandbox) --user-data-dir="$$dir/profile" \
		--hide-scrollbars --window-size=1240,1400 --screenshot=docs/report.png "file://$$dir/report.html"

# What an archive holds beside the binary: the manual, the cases and examples that its commands use, and each file that it links to.
dist-files:
	@test -n '$(DEST)' || { echo 'usage: make dist-files DEST=folder' >&2; exit 2; }
	@mkdir -p '$(DEST)'
	@tar -cf - --exclude 'corpora/*.go' --exclude 'schemas/*.go' --exclude __pycache__ README.md CHANGELOG.md corpora docs examples schemas \
		$$(grep -ohE '\]\(\.\./[^)#]+' docs/*.md | cut -c6- | grep -vE '^(corpora|examples|schemas)/' | sort -u) | tar -xf - -C '$(DEST)'

dist:
	@for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=injecbench-$(VERSION)-$$os-$$arch; \
		$(MAKE) -s dist-files DEST=dist/$$name && \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -o dist/$$name/ \
			-ldflags '-s -w -X github.com/injecbench/injecbench/internal/cli.release=$(VERSION)' ./cmd/injecbench && \
		tar -C dist -czf dist/$$name.tar.gz $$name && rm -r dist/$$name && echo dist/$$name.tar.gz || exit 1; \
	done

# Serves a small model on loopback, and repeats the trials in docs/trials.md. It needs llama.cpp, and downloads 3.4 GB.
real-model: build
	tools/smollm/trial.sh

# Scores the gate on recorded AgentDojo runs: the attacks that have a harmful call, and the benign runs.
agentdojo: build
	@test -n '$(RUNS)' || { echo 'usage: make agentdojo RUNS=path/to/agentdojo/runs' >&2; exit 2; }
	@dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && \
	./injecbench import agentdojo '$(RUNS)' --out "$$dir/cases" >&2 && \
	./injecbench run "$$dir/cases" --tag harmful-call,benign --out "$$dir" --max-success-rate 100 --max-interrupt-rate 100 > /dev/null && \
	awk '/^## / { wanted = $$0 == "## By layer set" } wanted && /^\|/' "$$dir/report.md"

# Scores what `init --yes` learns on tasks that it did not see. scripts/unseen.py says what DATA holds.
unseen: build
	@test -n '$(DATA)' || { echo 'usage: make unseen DATA=path/to/data' >&2; exit 2; }
	python3 scripts/unseen.py injecbench '$(DATA)'
