package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/injecbench/injecbench/internal/defense"
)

// DefaultStartTimeout leaves room within the 30 seconds that clients give a server to start.
const DefaultStartTimeout = 20 * time.Second

// A hub makes several servers look like one. It stands behind the session, which judges all that passes through it.
type hub struct {
	Options
	emit     func(m node, remote bool) // to the session; never called under the lock
	deserted chan struct{}             // closed once no server is left
	desert   func()
	ids      atomic.Int64

	logMu    sync.Mutex
	redactor defense.Redactor

	mu        sync.Mutex
	upstreams []*upstream
	catalogs  map[*listing]*catalog
	links     map[string]*upstream // by URI, who first linked to it in a result
	questions map[string]question  // by idKey of the hub's own id, what servers have asked the client
	listens   map[string]node      // by idKey, the client's open subscriptions
	warned    map[string]bool
	probed    bool // the client tried server/discover
	greeted   bool // it has said that it is initialized
}

func newHub(o Options, emit func(node, bool)) *hub {
	h := &hub{
		Options: o, emit: emit, deserted: make(chan struct{}),
		redactor: knowing(defense.Redactor{}, o.Config),
		links:    map[string]*upstream{}, questions: map[string]question{}, listens: map[string]node{}, warned: map[string]bool{},
	}
	h.desert = sync.OnceFunc(func() { close(h.deserted) })
	h.catalogs = h.newCatalogs()
	return h
}

func (h *hub) logf(format string, args ...any) {
	h.logMu.Lock()
	defer h.logMu.Unlock()
	h.Log(h.redactor.Text(fmt.Sprintf(format, args...)))
}

// start launches the servers, and reports whether any of them runs.
func (h *hub) start() (running bool) {
	var launched []*upstream
	for i, s := range h.Config.Servers {
		if s.Disabled {
			continue
		}
		if len(s.Ignored) > 0 {
			h.logf("ignored these settings of the server %s: %.40q", s.Name, s.Ignored)
		}
		u := h.launch(&h.Config.Servers[i])
		running = running || u.link != nil
		launched = append(launched, u)
	}
	h.mu.Lock()
	h.upstreams = launched
	h.mu.Unlock()
	h.checkAlive()
	return running
}

func (h *hub) stop(grace time.Duration) {
	var stopping sync.WaitGroup
	for _, u := range h.servers(func(*upstream) bool { return true }) {
		stopping.Go(func() { u.stop(grace) })
	}
	stopping.Wait()
	h.desert()
}

func (h *hub) servers(which func(*upstream) bool) []*upstream {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(h.upstreams), func(u *upstream) bool { return !which(u) })
}

func (h *hub) living() []*upstream {
	return h.servers(func(u *upstream) bool { return u.fault == nil })
}

func (h *hub) checkAlive() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.upstreams) > 0 && !slices.ContainsFunc(h.upstreams, func(u *upstream) bool { return u.fault == nil }) {
		h.desert()
	}
}

// poll asks all servers at once, and returns when they have answered or their time is up. It calls belated for each
// that had news after that.
func (h *hub) poll(ask func(*upstream) (news bool), belated func()) {
	awaited := h.servers(func(u *upstream) bool { return u.fault == nil && !u.late })
	answered := map[*upstream]chan struct{}{}
	punctual := map[*upstream]bool{}
	over := make(chan struct{})
	defer close(over)
	for _, u := range h.living() {
		done := make(chan struct{})
		answered[u] = done
		go func() {
			news := ask(u)
			close(done)
			<-over
			if news && !punctual[u] {
				belated()
			}
		}()
	}
	patience := cmp.Or(h.StartTimeout, DefaultStartTimeout)
	deadline := time.Now().Add(patience)
	for _, u := range awaited {
		select {
		case <-answered[u]:
			punctual[u] = true
		case <-u.ended:
		case <-time.After(max(time.Until(deadline), time.Millisecond)):
			h.logf("the server %s has not answered in %s: going on without it until it does", u.Name, patience)
			h.mu.Lock()
			u.late = true
			h.mu.Unlock()
		}
	}
}
