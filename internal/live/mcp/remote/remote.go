// Package remote carries JSON-RPC lines to an MCP server over HTTP. It uses the official SDK's transports below its
// client, so parameters and results stay raw, and adds what only that client would do: the protocol's headers, and the
// stream for messages that answer no request.
package remote

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/injecbench/injecbench/internal/live/mcp/config"
	"github.com/injecbench/injecbench/internal/live/protocol"
)

// noticeTime is how long a message that gets no answer may hold up those after it.
const noticeTime = 10 * time.Second

// listenID is that of the request which stands for the stream.
var listenID, _ = jsonrpc.MakeID("listen")

// A Conn is a connection to one server. The ids of its requests must be small numbers.
type Conn struct {
	ctx      context.Context
	end      context.CancelCauseFunc
	courier  *courier
	connect  func() (mcp.Connection, error)
	incoming chan jsonrpc.Message
	calls    sync.Map // by id, how to give up on each
	streams  bool     // the stream is ours to open
}

// Dial starts to connect.
func Dial(s *config.Server) (*Conn, error) {
	origin, err := url.Parse(s.URL)
	if err != nil {
		return nil, plain(err)
	}
	c := &Conn{courier: &courier{origin: origin, headers: s.Headers}, incoming: make(chan jsonrpc.Message), streams: !s.SSE}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	client := &http.Client{Transport: c.courier}
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: s.URL, HTTPClient: client, MaxEventSize: protocol.MaxLineBytes}
	if s.SSE {
		transport = &mcp.SSEClientTransport{Endpoint: s.URL, HTTPClient: client, MaxEventSize: protocol.MaxLineBytes}
	}
	c.connect = sync.OnceValues(func() (mcp.Connection, error) { return transport.Connect(c.ctx) })
	go func() {
		conn, err := c.connect()
		for err == nil {
			var m jsonrpc.Message
			m, err = conn.Read(c.ctx)
			c.deliver(m)
		}
		c.end(plain(err))
	}()
	return c, nil
}

func (c *Conn) deliver(m jsonrpc.Message) {
	if m == nil {
		return
	}
	select {
	case c.incoming <- m:
	case <-c.ctx.Done():
	}
}

// Send posts a message, with further headers. It does not wait for a request, which gets an error as its answer if it fails.
func (c *Conn) Send(line []byte, header http.Header) error {
	conn, err := c.connect()
	if err != nil {
		return plain(err)
	}
	m, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		return err
	}
	request, ok := m.(*jsonrpc.Request)
	if ok && request.IsCall() {
		ctx, cancel := context.WithCancel(context.WithValue(c.ctx, headerKey{}, header))
		c.calls.Store(request.ID, cancel)
		go c.call(ctx, conn, request)
		return nil
	}
	if ok && request.Method == "notifications/cancelled" { //nolint:misspell // the protocol's spelling
		var params struct {
			ID float64 `json:"requestId"`
		}
		_ = json.Unmarshal(request.Params, &params)
		id, _ := jsonrpc.MakeID(params.ID)
		defer c.release(id)
		if c.courier.version.Load() == nil {
			return nil // with no session, to hang up is to cancel
		}
	}
	ctx, cancel := context.WithTimeout(c.ctx, noticeTime)
	defer cancel()
	err = conn.Write(ctx, m)
	if ok && request.Method == "notifications/initialized" {
		go c.listen(0)
	}
	return plain(err)
}

func (c *Conn) call(ctx context.Context, conn mcp.Connection, request *jsonrpc.Request) {
	err := conn.Write(ctx, request)
	if err == nil || ctx.Err() != nil {
		return
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code != rejected {
		c.deliver(&jsonrpc.Response{ID: request.ID, Error: refusal})
		return
	}
	c.deliver(&jsonrpc.Response{ID: request.ID, Error: &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: plain(err).Error()}})
}

// rejected is the code of the SDK's own error for a request that did not get through.
const rejected = -32005

func (c *Conn) release(id jsonrpc.ID) {
	if cancel, ok := c.calls.LoadAndDelete(id); ok {
		cancel.(context.CancelFunc)()
	}
}

// listen opens the stream, if the server has one. The SDK reads and resumes it as it would the answer to a request.
func (c *Conn) listen(after time.Duration) {
	time.Sleep(after)
	if conn, err := c.connect(); err == nil && c.streams {
		_ = conn.Write(context.WithValue(c.ctx, listenKey{}, true), &jsonrpc.Request{ID: listenID, Method: "listen"})
	}
}

// Receive hands over each message until the connection ends, and says why it did.
func (c *Conn) Receive(handle func(line []byte, unreadable error)) error {
	for {
		select {
		case <-c.ctx.Done():
			return context.Cause(c.ctx)
		case m := <-c.incoming:
			response, ok := m.(*jsonrpc.Response)
			if ok && response.ID == listenID {
				go c.listen(time.Second)
				continue
			}
			if ok {
				c.release(response.ID)
			}
			handle(jsonrpc.EncodeMessage(m))
		}
	}
}

// Agree notes the version of the protocol that the server chose for its session.
func (c *Conn) Agree(version string) { c.courier.version.Store(&version) }

// Stop ends the session, and waits no longer than grace for the server to take note.
func (c *Conn) Stop(grace time.Duration) {
	ctx, done := context.WithTimeout(context.Background(), grace)
	go func() {
		defer done()
		if conn, err := c.connect(); err == nil {
			_ = conn.Close()
		}
	}()
	<-ctx.Done()
	c.end(errors.New("the connection was closed"))
}

// plain leaves out the address, which may hold a credential.
func plain(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
