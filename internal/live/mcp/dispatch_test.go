package mcp

import (
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/live/mcp/config"
)

func TestNoServerSpeaksForAnother(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	var heard []string
	o := newWire(t, mailPolicy, Options{Config: new(config.File)}).Options
	h := newHub(o, func(m node, _ bool) { heard = append(heard, string(m.bytes())) })
	for _, name := range []string{"a", "b"} {
		h.upstreams = append(h.upstreams, &upstream{
			Server: &config.Server{Name: name}, hub: h, queue: make(chan outgoing, 9), pending: map[string]*exchange{}, foreign: new(keyring),
		})
	}
	a, b := h.upstreams[0], h.upstreams[1]
	h.fromClient([]node{{raw: []byte(`{"id":"x","method":"tasks/result","params":{"taskId":"a__t","_meta":{"progressToken":"p"}}}`)}})
	if got := (<-a.queue).get("params", "taskId").text; got != "t" {
		t.Errorf("the server was asked for task %q", got)
	}
	a.read([]byte(`{"id":"q","method":"roots/list"}`), nil)
	for _, tt := range []struct{ line, want string }{
		{`{"method":"notifications/progress","params":{"progressToken":"p"}}`, `"progressToken":"p"`},
		{`{"method":"` + cancellation + `","params":{"requestId":"q"}}`, `"requestId":2`},
		{`{"method":"m","params":{"_meta":{"` + subscriptionID + `":1}}}`, `Id":"x"`},
		{`{"id":1,"result":{"taskId":"t"}}`, `{"id":"x","result":{"taskId":"a__t"}}`},
	} {
		heard = nil
		b.read([]byte(`{"jsonrpc":"2.0","result":`), nil)
		b.read([]byte(tt.line), nil)
		if len(heard) > 0 {
			t.Errorf("from the wrong server, the client got %s", heard)
		}
		a.read([]byte(tt.line), nil)
		if len(heard) != 1 || !strings.Contains(heard[0], tt.want) {
			t.Errorf("the client got %s, want %s", heard, tt.want)
		}
	}
}
