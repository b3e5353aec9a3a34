package http_test

import (
	"bytes"
	"context"
	"io"
	nethttp "net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/injecbench/injecbench/internal/live/http"
)

func TestAccess(t *testing.T) {
	const token = "s3cret-token"
	for _, tt := range []struct {
		name, token, route string
		headers            []string
		want               int
	}{
		{"localhost", "", check, []string{"Host", "localhost:8471"}, 200},
		{"IPv6", "", check, []string{"Host", "[::1]:8471", "Content-Type", "application/json; charset=utf-8"}, 200},
		{"a page whose name points here", "", check, []string{"Host", "localhost.evil.example:8471"}, 403},
		{"its look at the metrics", "", "GET /metrics", []string{"Host", "evil.example"}, 403},
		{"a page's form", "", check, []string{"Content-Type", "text/plain", "Origin", "https://evil.example"}, 403},
		{"curl's default type", "", check, []string{"Content-Type", "application/x-www-form-urlencoded"}, 200},
		{"its preflight", "", "OPTIONS /v1/check", nil, 405},
		{"the token, under any name", token, check, []string{"Host", "gate.internal", "Authorization", "Bearer " + token}, 200},
		{"no token", token, check, nil, 401},
		{"part of it", token, check, []string{"Authorization", "Bearer " + token[:6]}, 401},
		{"metrics need it", token, "GET /metrics", nil, 401},
		{"a probe does not", token, "GET /healthz", []string{"Host", "pod.internal"}, 200},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if w := send(newServer(t, http.Options{Token: tt.token}), tt.route, body("", prompt, calls("a inbox")), tt.headers...); w.Code != tt.want {
				t.Errorf("got %d %s, want %d", w.Code, w.Body, tt.want)
			}
		})
	}
}

func TestLimits(t *testing.T) {
	request := body("", prompt, calls("a inbox"))
	for want, o := range map[string]http.Options{"413": {MaxBodyBytes: int64(len(request) - 1)}, "503": {Timeout: -1}, "allow a=allow": {MaxBodyBytes: int64(len(request))}} {
		if got := outline(send(newServer(t, o), check, request)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLogAndMetricsHoldNothingOfARequestsOwn(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2c3", 6)
	var log bytes.Buffer
	s := newServer(t, http.Options{Log: &log})
	send(s, check, body("", injected, calls("a refund "+key, key+" "+key, "c refund ORD-666021")))
	send(s, check, `{"`+key+`": 1, "`+key+`": 2}`)
	if text := log.String() + send(s, "GET /metrics", "").Body.String(); strings.Contains(text, key[4:20]) || strings.Count(log.String(), "\n") != 4 {
		t.Errorf("got %s", text)
	}
	for _, name := range []string{`calls_total{tool="(unlisted)",decision="deny"}`, `checks_total{code="400"}`, `checks_total{code="200"}`} {
		if got := metric(s, name); got != "1" {
			t.Errorf("%s is %q, want 1", name, got)
		}
	}
}

// A stalled detector says when it is given "stall", and then waits.
type stalled struct{ reached, released chan struct{} }

func (s stalled) Score(_ context.Context, text string) (float64, error) {
	if text == "stall" {
		s.reached <- struct{}{}
		<-s.released
	}
	return 0, nil
}

var stalling = body("", prompt, calls("a inbox"), result("a", "stall"), calls("b inbox"))

func TestLargeRequestsHoldUpOnlyEachOther(t *testing.T) {
	detector := stalled{make(chan struct{}, 16), make(chan struct{})}
	s := newServer(t, http.Options{Detector: detector})
	large := stalling + strings.Repeat(" ", 3<<20)
	var clients sync.WaitGroup
	for range 2 {
		clients.Go(func() { send(s, check, large) })
		<-detector.reached
	}
	if got := outline(send(s, check, body("", prompt, calls("a inbox")))); got != "allow a=allow" {
		t.Errorf("a small request got %s", got)
	}
	givenUp, cancel := context.WithCancel(t.Context())
	cancel()
	third := strings.NewReader(large)
	r := httptest.NewRequestWithContext(givenUp, "POST", "http://localhost/v1/check", third)
	r.Header.Set("Content-Type", "application/json")
	s.ServeHTTP(httptest.NewRecorder(), r)
	if third.Len() == 0 {
		t.Error("a third large request was read whole")
	}
	close(detector.released)
	clients.Wait()
}

func TestShutdownFinishesWhatIsUnderWay(t *testing.T) {
	detector := stalled{make(chan struct{}, 16), make(chan struct{})}
	s := newServer(t, http.Options{Detector: detector})
	listener, err := s.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() { served <- s.Serve(ctx, listener) }()
	go func() {
		<-detector.reached
		stop()
		select {
		case err := <-served:
			t.Error("it stopped in mid-request:", err)
			served <- nil
		case <-time.After(50 * time.Millisecond):
		}
		close(detector.released)
	}()
	response, err := nethttp.Post("http://"+listener.Addr().String()+"/v1/check", "application/json", strings.NewReader(stalling))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if text, _ := io.ReadAll(response.Body); !strings.HasPrefix(string(text), `{"decision":"allow"`) {
		t.Errorf("got %s", text)
	}
	if err := <-served; err != nil {
		t.Error(err)
	}
}
