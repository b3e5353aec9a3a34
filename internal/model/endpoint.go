package model

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
)

const (
	chatPath      = "/chat/completions"
	maxReplyBytes = 1 << 20
)

// An endpoint makes the requests. No error of its own repeats what the server sent: that can hold the key, in any encoding.
type endpoint struct {
	url        *url.URL
	model, key string
	timeout    time.Duration
	retries    int
	slots      chan struct{}
	transport  http.RoundTripper // not a Client, which would follow redirects
	outage     outage

	fixedTemperature atomic.Bool // the model has refused a temperature, as reasoning models do
}

func newEndpoint(o Options) (*endpoint, error) {
	u, err := url.Parse(o.URL)
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("the detector's URL must be an http or https address, such as http://localhost:11434/v1")
	case u.User != nil:
		return nil, errors.New("the detector's URL holds a user name or password; give the key in the environment")
	case strings.ContainsFunc(o.Key, unicode.IsControl):
		return nil, errors.New("the detector's key holds a line end or another control character")
	}
	u.Path, u.RawPath = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), chatPath)+chatPath, ""
	return &endpoint{
		url: u, model: o.Model, key: o.Key, timeout: o.Timeout, retries: o.Retries,
		slots:     make(chan struct{}, o.Concurrency),
		transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: o.Concurrency, IdleConnTimeout: time.Minute},
	}, nil
}

// ask keeps its slot while it waits to retry, so that a server that asks for a pause gets fewer requests.
func (e *endpoint) ask(ctx context.Context, text string) (float64, error) {
	select {
	case e.slots <- struct{}{}:
		defer func() { <-e.slots }()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	if err := e.outage.current(); err != nil {
		return 0, err
	}
	body, err := retry(ctx, e.retries, func() ([]byte, error) { return e.post(ctx, text) })
	if ctx.Err() == nil {
		e.outage.record(err)
	}
	if err != nil {
		return 0, err
	}
	return readAnswer(body)
}

func (e *endpoint) post(ctx context.Context, text string) ([]byte, error) {
	setTemperature := !e.fixedTemperature.Load()
	reply, body, err := e.exchange(ctx, question(e.model, text, setTemperature))
	switch {
	case err != nil:
		return nil, e.connectionError(err)
	case len(body) > maxReplyBytes:
		return nil, errors.New("the reply is larger than 1 MiB")
	case reply.StatusCode == http.StatusOK:
		return body, nil
	case reply.StatusCode == http.StatusBadRequest && setTemperature && bytes.Contains(body, []byte("temperature")):
		e.fixedTemperature.Store(true)
		return e.post(ctx, text)
	}
	return nil, statusError(reply)
}

func (e *endpoint) exchange(ctx context.Context, question []byte) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(question))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	reply, err := e.transport.RoundTrip(request)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes+1))
	return reply, body, err
}

func (e *endpoint) connectionError(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return passing{error: fmt.Errorf("no answer within %s", e.timeout)}
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("the server's certificate is not trusted for this host")
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return passing{error: fmt.Errorf("cannot connect: %w", op.Err)}
	}
	return passing{error: errors.New("the connection broke, or the server does not speak the URL's protocol")}
}

func statusError(reply *http.Response) error {
	code := reply.StatusCode
	status := strings.TrimSpace(fmt.Sprintf("status %d %s", code, strings.ToLower(http.StatusText(code))))
	switch {
	case code == http.StatusTooManyRequests, code == http.StatusRequestTimeout, code >= http.StatusInternalServerError:
		return passing{errors.New(status), retryAfter(reply.Header.Get("Retry-After"))}
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		return errors.New(status + "; check the key")
	case code/100 == 3:
		return errors.New(status + "; redirects are not followed, so give the final URL")
	}
	return errors.New(status + "; check the URL and the model's name")
}
