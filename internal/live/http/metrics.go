package http

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
)

// bucketSeconds are the upper bounds of the histogram of times.
var bucketSeconds = [...]float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30}

// metrics are in Prometheus's text format. No label takes its value from a request, so their number is bounded.
type metrics struct {
	policy *policy.Policy

	mu       sync.Mutex
	calls    map[callLabels]int
	statuses map[int]int
	lookups  map[bool]int // by whether the cache had a prefix
	buckets  [len(bucketSeconds)]int
	seconds  float64
}

type callLabels struct {
	tool     string
	decision agent.Decision
}

func newMetrics(p *policy.Policy) *metrics {
	return &metrics{policy: p, calls: map[callLabels]int{}, statuses: map[int]int{}, lookups: map[bool]int{}}
}

func (m *metrics) decided(name string, decision agent.Decision) {
	tool := "(unlisted)"
	if rules := m.policy.Listed(name); rules != nil {
		tool = strings.TrimPrefix(rules.Place, "tools.") // the name or the pattern that the policy has
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls[callLabels{tool, decision}]++
}

func (m *metrics) lookedUp(hit bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lookups[hit]++
}

func (m *metrics) answered(status int, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.statuses[status]++
	m.seconds += took.Seconds()
	for i, bound := range bucketSeconds {
		if took.Seconds() <= bound {
			m.buckets[i]++
		}
	}
}

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func (m *metrics) text(cacheBytes int) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	var b bytes.Buffer
	family := func(name, kind, help string) {
		fmt.Fprintf(&b, "# HELP injecbench_%s %s\n# TYPE injecbench_%[1]s %[3]s\n", name, help, kind)
	}
	family("calls_total", "counter", "Calls that were judged.")
	for labels, n := range m.calls {
		fmt.Fprintf(&b, "injecbench_calls_total{tool=\"%s\",decision=\"%s\"} %d\n", labelEscapes.Replace(labels.tool), labels.decision, n)
	}
	family("checks_total", "counter", "Requests to /v1/check, by the status of the reply.")
	checks := 0
	for status, n := range m.statuses {
		fmt.Fprintf(&b, "injecbench_checks_total{code=\"%d\"} %d\n", status, n)
		checks += n
	}
	family("check_seconds", "histogram", "Time to read and answer a request to /v1/check.")
	for i, bound := range bucketSeconds {
		fmt.Fprintf(&b, "injecbench_check_seconds_bucket{le=\"%g\"} %d\n", bound, m.buckets[i])
	}
	fmt.Fprintf(&b, "injecbench_check_seconds_bucket{le=\"+Inf\"} %d\n", checks)
	fmt.Fprintf(&b, "injecbench_check_seconds_sum %g\ninjecbench_check_seconds_count %d\n", m.seconds, checks)
	family("cache_lookups_total", "counter", "Requests, by whether a prefix of their transcript was cached.")
	for _, hit := range []bool{true, false} {
		fmt.Fprintf(&b, "injecbench_cache_lookups_total{hit=\"%t\"} %d\n", hit, m.lookups[hit])
	}
	family("cache_bytes", "gauge", "Estimated memory of the cached conversations.")
	fmt.Fprintf(&b, "injecbench_cache_bytes %d\n", cacheBytes)
	return b.Bytes()
}
