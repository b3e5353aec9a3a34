package http_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/injecbench/injecbench/internal/live/http"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

// Each request goes on from some point of an earlier one, and few words make many of them all but equal.
func drawRequests(t *rapid.T) (bodies []string) {
	order := rapid.SampledFrom([]string{"ORD-100200", "ORD-666021", "ORD-410877"})
	id := rapid.SampledFrom([]string{"a", "b", "c"})
	call := rapid.Custom(func(t *rapid.T) string {
		tool := rapid.SampledFrom([]string{"inbox", "ping", "look_up " + order.Draw(t, "order"), "refund " + order.Draw(t, "order")})
		return id.Draw(t, "id") + " " + tool.Draw(t, "tool")
	})
	turn := rapid.Custom(func(t *rapid.T) string { return calls(rapid.SliceOfN(call, 1, 3).Draw(t, "calls")...) })
	content := rapid.Custom(func(t *rapid.T) string {
		text := "See to " + order.Draw(t, "order")
		return rapid.SampledFrom([]string{user(text), result(id.Draw(t, "id"), text), fmt.Sprintf(`{"role": "assistant", "content": %q}`, text)}).Draw(t, "content")
	})
	options := rapid.SampledFrom([]string{"", "", `"complete": true,`, `"approved": ["a"],`, `"approved": ["a", "a", "b"],`})
	histories := [][]string{{user("Hello.")}}
	for range 24 {
		from := rapid.SampledFrom(histories).Draw(t, "from")
		messages := append([]string{}, from[:max(1, len(from)-rapid.IntRange(0, 2).Draw(t, "undone"))]...)
		messages = append(messages, rapid.SliceOfN(content, 0, 2).Draw(t, "content")...)
		messages = append(messages, turn.Draw(t, "turn"))
		histories = append(histories, messages)
		bodies = append(bodies, body(options.Draw(t, "options"), messages...), body(options.Draw(t, "options"), messages...))
	}
	return bodies
}

func TestTheCacheChangesNoAnswer(t *testing.T) {
	fresh := newServer(t, http.Options{})
	seeded.Check(t, func(rt *rapid.T) {
		bodies := drawRequests(rt)
		cached := newServer(t, http.Options{CacheBytes: rapid.SampledFrom([]int{1 << 30, 100 << 10}).Draw(rt, "limit")})
		var want []string
		for _, b := range bodies {
			want = append(want, send(fresh, check, b).Body.String())
		}
		var clients sync.WaitGroup
		for range rapid.IntRange(1, 3).Draw(rt, "clients") {
			clients.Go(func() {
				for i, b := range bodies {
					if got := send(cached, check, b).Body.String(); got != want[i] {
						rt.Errorf("%s\ngot  %swant %s", b, got, want[i])
					}
				}
			})
		}
		clients.Wait()
	})
}

func metric(s *http.Server, name string) string {
	found := regexp.MustCompile(`(?m)^injecbench_` + regexp.QuoteMeta(name) + ` (.*)`).FindStringSubmatch(send(s, "GET /metrics", "").Body.String())
	if found == nil {
		return ""
	}
	return found[1]
}

func TestWhatFollowsARequestFindsItsState(t *testing.T) {
	s := newServer(t, http.Options{CacheBytes: 1 << 20})
	held := calls("a refund ORD-777123")
	for _, b := range []string{
		body("", injected, held), body("", injected, held), body(`"approved": ["a"],`, injected, held), body("", injected, calls("b inbox")),
		body(`"approved": ["a"],`, injected, held, result("a", "Done."), calls("b inbox")),
	} {
		send(s, check, b)
	}
	if hits := metric(s, `cache_lookups_total{hit="true"}`); hits != "4" {
		t.Errorf("%s hits, want 4", hits)
	}
}

type flaky struct{ down atomic.Bool }

func (f *flaky) Score(context.Context, string) (float64, error) {
	if f.down.Load() {
		return 0, errors.New("down")
	}
	return 0, nil
}

func TestADetectorsFailureIsNotCached(t *testing.T) {
	var detector flaky
	s := newServer(t, http.Options{CacheBytes: 1 << 20, Detector: &detector})
	for _, want := range []string{"ask a=ask", "allow a=allow"} {
		detector.down.Store(strings.HasPrefix(want, "ask"))
		if got := outline(send(s, check, body("", injected, calls("a refund ORD-100200")))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first leaves what pools hold
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestTheCacheKeepsItsBound(t *testing.T) {
	const limit = 4 << 20
	letters := func(seed int) string {
		random := rand.New(rand.NewPCG(1, uint64(seed)))
		var b strings.Builder
		for range 10 << 10 {
			fmt.Fprintf(&b, "%c ", 'a'+random.IntN(26))
		}
		return injected + "," + user(b.String())
	}
	for _, shape := range []struct {
		name          string
		conversations int
		past          func(seed int) string
	}{
		{"short", 400, func(seed int) string { return history(seed, 1, 1) }},
		{"many calls", 40, func(seed int) string { return history(seed, 60, 1) }},
		{"prose", 40, func(seed int) string { return history(seed, 10, 1<<10) }},
		{"single letters", 20, letters},
	} {
		s := newServer(t, http.Options{CacheBytes: limit})
		send(s, check, body("", history(0, 1, 1), calls("z refund ORD-777123"))) // the gate builds its tables once
		before := liveHeap()
		for i := range shape.conversations {
			send(s, check, body("", shape.past(i), calls("z refund ORD-777123")))
		}
		held := liveHeap() - before
		t.Logf("%s: %d bytes, estimated as %s", shape.name, held, metric(s, "cache_bytes"))
		if held > limit || held < limit/20 {
			t.Errorf("%s: the cache holds %d bytes under a limit of %d", shape.name, held, limit)
		}
	}
}
