package remote

import (
	"errors"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/injecbench/injecbench/internal/live/protocol"
)

// What a request's context can tell the courier.
type (
	headerKey struct{} // further headers
	listenKey struct{} // that it stands for the stream
)

// A courier adds a server's headers to each request, and sends none to any other origin.
type courier struct {
	origin  *url.URL
	headers map[string]string
	version atomic.Pointer[string]
}

func (c *courier) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Scheme != c.origin.Scheme || r.URL.Host != c.origin.Host {
		return nil, errors.New("it redirects to another origin, which is never followed (put that address in the configuration)")
	}
	r = r.Clone(r.Context())
	further, _ := r.Context().Value(headerKey{}).(http.Header)
	maps.Copy(r.Header, further)
	if version := c.version.Load(); version != nil {
		r.Header.Set("Mcp-Protocol-Version", *version)
	}
	for name, value := range c.headers {
		r.Header.Set(name, value)
	}
	opens := r.Context().Value(listenKey{}) != nil && r.Method == http.MethodPost
	if opens {
		r.Method = http.MethodGet
		r.Body, r.GetBody, r.ContentLength = nil, nil, 0
		r.Header.Del("Content-Type")
		r.Header.Set("Accept", "text/event-stream")
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	switch {
	case response.StatusCode == http.StatusOK && kind == "text/event-stream":
	case opens && response.Header.Get("Location") == "":
		_ = response.Body.Close()
		return nil, errors.New("it has no stream") // on a bad status the SDK would end the connection
	default:
		response.Body = http.MaxBytesReader(nil, response.Body, protocol.MaxLineBytes)
	}
	return response, nil
}
