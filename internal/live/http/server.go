// Package http is the gate as a service. Each request carries its whole conversation, so any replica
// gives the same answer, and what one has cached only saves it time.
//
// The calls that a transcript has already made are judged again, as they were when they were last, and those that
// were held and are listed as approved get the events that package protocol sends for an approval and a repeat.
package http

import (
	"bytes"
	"container/list"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/policy"
)

// Options configure a Server.
type Options struct {
	Policy       *policy.Policy
	Detector     detect.Detector // nil: the built-in one
	Token        string          // every request but a health check must bear it; with none, only this machine is served
	MaxBodyBytes int64
	CacheBytes   int
	Timeout      time.Duration // to read and judge one request
	Log          io.Writer     // gets a line of JSON for each decision and each refusal
}

// A request past largeBytes takes one of a few places before the rest is read. That bounds their memory, and smaller ones never wait.
const (
	largeBytes  = 2 << 20
	largeAtOnce = 2
)

// A Server is an [http.Handler].
type Server struct {
	http.Handler
	options  Options
	gate     *defense.Gate
	failures atomic.Int64 // of the detector
	cache    cache
	large    chan struct{}
	metrics  *metrics
	log      *slog.Logger
}

// New returns a server with an empty cache.
func New(o Options) *Server {
	s := &Server{
		options: o, cache: cache{limit: o.CacheBytes, byPrefix: map[prefix]*list.Element{}}, large: make(chan struct{}, largeAtOnce),
		metrics: newMetrics(o.Policy), log: slog.New(slog.NewJSONHandler(o.Log, nil)),
	}
	if o.Detector != nil {
		o.Detector = watched{o.Detector, &s.failures}
	}
	s.gate = defense.New(o.Policy, defense.Options{Detector: o.Detector, Live: true})
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/check", s.serveCheck)
	routes.HandleFunc("GET /metrics", s.serveMetrics)
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	s.Handler = routes
	return s
}

// Serve answers requests until ctx ends, and then those that are under way.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	const timeToWrite = 5 * time.Second
	longest := s.options.Timeout + timeToWrite
	server := &http.Server{
		Handler: s, ReadTimeout: s.options.Timeout, WriteTimeout: longest, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longest)
	defer cancel()
	return server.Shutdown(ctx)
}

// A refusal is why a request was not judged.
type refusal struct {
	status int
	reason string
}

func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	if refused := s.admit(w, r); refused != nil {
		http.Error(w, refused.reason, refused.status)
		return
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = w.Write(s.metrics.text(s.cache.size())) // only the client can be told
}

func (s *Server) serveCheck(w http.ResponseWriter, r *http.Request) {
	start, status := time.Now(), http.StatusOK
	answer, refused := s.check(w, r)
	if refused != nil {
		status = refused.status
		answer = reply{Decision: agent.Deny, Error: refused.reason} // for a client that looks at the decision alone
		s.log.Warn("refused", "status", status, "error", refused.reason)
	}
	s.metrics.answered(status, time.Since(start))
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalEncode(jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true)), answer) // only the client can be told
}

func (s *Server) check(w http.ResponseWriter, r *http.Request) (reply, *refusal) {
	if refused := s.admit(w, r); refused != nil {
		return reply{}, refused
	}
	ctx, cancel := context.WithTimeout(r.Context(), s.options.Timeout)
	defer cancel()
	body, release, err := s.read(ctx, http.MaxBytesReader(w, r.Body, s.options.MaxBodyBytes), r.ContentLength)
	defer release()
	if err != nil {
		return reply{}, s.refuse(ctx, http.StatusBadRequest, err)
	}
	request, err := parseRequest(body)
	if err != nil {
		return reply{}, s.refuse(ctx, http.StatusBadRequest, err)
	}
	answer, err := s.judge(ctx, request)
	if err != nil {
		return reply{}, s.refuse(ctx, http.StatusUnprocessableEntity, err)
	}
	return answer, nil
}

// read returns a body, and what gives up its place among the large ones.
func (s *Server) read(ctx context.Context, in io.Reader, length int64) (data []byte, release func(), err error) {
	body := bytes.NewBuffer(make([]byte, 0, min(max(length, 0), largeBytes)+bytes.MinRead))
	if _, err := body.ReadFrom(io.LimitReader(in, largeBytes)); err != nil || body.Len() < largeBytes {
		return body.Bytes(), func() {}, err
	}
	select {
	case s.large <- struct{}{}:
		_, err = body.ReadFrom(in)
		return body.Bytes(), func() { <-s.large }, err
	case <-ctx.Done():
		return nil, func() {}, ctx.Err()
	}
}

func (s *Server) refuse(ctx context.Context, status int, err error) *refusal {
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is over the limit of %d bytes", s.options.MaxBodyBytes)}
	case ctx.Err() != nil:
		return &refusal{http.StatusServiceUnavailable, fmt.Sprintf("the request was given up, or not read and judged within %s", s.options.Timeout)}
	default:
		return &refusal{status, defense.Redactor{}.Wording(err.Error())}
	}
}
