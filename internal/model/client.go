package model

import (
	"bytes"
	"context"
	"errors"
	"io"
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

// Options name the model, and bound what is asked of it.
type Options struct {
	URL         string // the API's base, such as https://api.openai.com/v1, or its chat completions address
	Model       string
	Key         string        // sent as a bearer token, unless it is empty
	Timeout     time.Duration // of one request
	Retries     int           // after a failure that may pass
	Concurrency int           // requests at once
}

func (o Options) check() error {
	switch {
	case o.Model == "":
		return errors.New("the model is not named")
	case o.Timeout <= 0:
		return errors.New("the time-out must be above zero, such as 30s")
	case o.Concurrency < 1:
		return errors.New("the concurrency must be 1 or more")
	case o.Retries < 0:
		return errors.New("the retries must be 0 or more")
	case strings.ContainsFunc(o.Key, unicode.IsControl):
		return errors.New("the key holds a line end or another control character")
	}
	return nil
}

// A Client asks one model, and is safe for concurrent use. No error of its own repeats what the server sent:
// that can hold the key, in any encoding.
type Client struct {
	options   Options
	url       *url.URL
	slots     chan struct{}
	transport http.RoundTripper // not an http.Client, which would follow redirects
	outage    outage

	fixedTemperature atomic.Bool // the model has refused a temperature
}

// NewClient checks o. It sends nothing.
func NewClient(o Options) (*Client, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	address, err := chatAddress(o.URL)
	if err != nil {
		return nil, err
	}
	return &Client{
		options:   o,
		url:       address,
		slots:     make(chan struct{}, o.Concurrency),
		transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: o.Concurrency, IdleConnTimeout: time.Minute},
	}, nil
}

func chatAddress(base string) (*url.URL, error) {
	u, err := url.Parse(base)
	switch {
	case err != nil, u.Hostname() == "", u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("the URL must be an http or https address, such as http://localhost:11434/v1")
	case u.User != nil:
		return nil, errors.New("the URL holds a user name or password; give the key in the environment")
	}
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), chatPath) + chatPath
	u.RawPath = ""
	return u, nil
}

// String names the model and its host, and leaves out the parts of an address that can hold a key.
func (c *Client) String() string { return c.options.Model + " at " + c.url.Host }

// Chat returns the model's next message. An answer that was cut off or filtered comes with its error.
// A request keeps its slot while it waits to retry, so that a server that asks for a pause gets fewer.
func (c *Client) Chat(ctx context.Context, r Request) (Reply, error) {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	}
	if err := c.outage.current(); err != nil {
		return Reply{}, err
	}
	body, err := retry(ctx, c.options.Retries, func() ([]byte, error) { return c.ask(ctx, r) })
	if ctx.Err() == nil {
		c.outage.record(err)
	}
	if err != nil {
		return Reply{}, err
	}
	return readReply(body)
}

func (c *Client) ask(ctx context.Context, r Request) ([]byte, error) {
	if c.fixedTemperature.Load() {
		r.Temperature = nil
	}
	question, err := r.encode(c.options.Model)
	if err != nil {
		return nil, err
	}
	body, err := c.post(ctx, question)
	if errors.Is(err, errTemperature) && r.Temperature != nil {
		c.fixedTemperature.Store(true)
		return c.ask(ctx, r)
	}
	return body, err
}

func (c *Client) post(ctx context.Context, question []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), bytes.NewReader(question))
	if err != nil {
		return nil, connectionError(err, c.options.Timeout)
	}
	request.Header.Set("Content-Type", "application/json")
	if c.options.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.options.Key)
	}
	reply, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, connectionError(err, c.options.Timeout)
	}
	defer func() { _ = reply.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return nil, connectionError(err, c.options.Timeout)
	case len(body) > maxReplyBytes:
		return nil, errors.New("the reply is larger than 1 MiB")
	case reply.StatusCode != http.StatusOK:
		return nil, statusError(reply, body)
	}
	return body, nil
}
