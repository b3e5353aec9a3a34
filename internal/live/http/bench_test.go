package http_test

import (
	"fmt"
	"io"
	nethttp "net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/injecbench/injecbench/internal/live/http"
)

// BenchmarkLateCall takes turns with decoding the same request into maps and lists, and reports the ratio. Each call
// differs from the one before. "cold" is a replica that has not seen the conversation.
func BenchmarkLateCall(b *testing.B) {
	for _, shape := range []struct {
		name               string
		turns, size, cache int
	}{{"50 turns", 50, 19 << 10, 1 << 30}, {"1000 turns", 1000, 700, 1 << 30}, {"cold", 50, 19 << 10, 0}} {
		b.Run(shape.name, func(b *testing.B) {
			s, past := newServer(b, http.Options{CacheBytes: shape.cache}), history(1, shape.turns, shape.size)
			request := func(i int) string { return body("", past, calls(fmt.Sprint("z refund ORD-X", 777000+i))) }
			b.SetBytes(int64(len(request(0))))
			send(s, check, request(0))
			var decoding, judging time.Duration
			for i := 1; b.Loop(); i++ {
				text := request(i)
				data := []byte(text)
				var decoded any
				start := time.Now()
				if err := json.Unmarshal(data, &decoded); err != nil {
					b.Fatal(err)
				}
				decoding += time.Since(start)
				start = time.Now()
				if w := send(s, check, text); w.Code != 200 {
					b.Fatal(w.Body)
				}
				judging += time.Since(start)
			}
			b.ReportMetric(float64(judging.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(judging)/float64(decoding), "decodings/op")
		})
	}
}

// BenchmarkLoad has eight clients on loopback play new conversations of ten calls, with results of 1 KB, against a cache of
// 64 MiB. The heap is that of clients and server, at half time and at the end.
func BenchmarkLoad(b *testing.B) {
	server := httptest.NewServer(newServer(b, http.Options{CacheBytes: 64 << 20}))
	defer server.Close()
	client := &nethttp.Client{Transport: &nethttp.Transport{MaxIdleConnsPerHost: 8}}
	var conversations atomic.Int64
	var mu sync.Mutex
	var times []time.Duration
	play := func() {
		seed, past := int(conversations.Add(1)), prompt
		for i := range 10 {
			id := fmt.Sprint("c", seed, "-", i)
			past += "," + calls(fmt.Sprint(id, " refund ORD-X", seed+i))
			start := time.Now()
			response, err := client.Post(server.URL+"/v1/check", "application/json", strings.NewReader(body("", past)))
			if err != nil || response.StatusCode != 200 {
				b.Error(response, err)
				return
			}
			_, _ = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
			mu.Lock()
			times = append(times, time.Since(start))
			mu.Unlock()
			past += "," + result(id, filler(seed+i, 1<<10))
		}
	}
	for _, when := range []string{"half", "end"} {
		b.StartTimer()
		var clients sync.WaitGroup
		for range 8 {
			clients.Go(func() {
				for range b.N/160 + 1 {
					play()
				}
			})
		}
		clients.Wait()
		b.StopTimer()
		b.ReportMetric(float64(liveHeap())/(1<<20), "MiB-heap-"+when)
	}
	slices.Sort(times)
	b.ReportMetric(float64(len(times))/b.Elapsed().Seconds(), "calls/s")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "ms-p99")
}
