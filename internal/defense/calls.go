package defense

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
)

// A callRef is how a result names its call. The id may be empty.
type callRef struct{ tool, id string }

// propose notes what a call leaves behind even if it never runs: values that a tool may echo.
func (p *proposal) propose() {
	if p.afterOutside() {
		for _, l := range p.leaves {
			p.ledger.Supply(l.readings)
		}
	}
	p.credentials.note(p.call)
	p.atLastCall = len(p.entries)
	put(&p.unstarted, callRef{tool: p.call.Name}, p.call)
	put(&p.unstarted, callRef{p.call.Name, p.call.ID}, p.call)
}

// run labels what the call stores, and what its result will hold.
func (p *proposal) run() {
	p.forgetUnstarted(p.call)
	r := p.request()
	r.query = p.query()
	p.awaited.expect(p.call, r)
	p.recordsTouched = p.recordsTouched || p.touchesRecords()
	p.stores.write(p.written())
	p.noteEffects()
}

func (t *Tagger) forgetUnstarted(call agent.Call) {
	delete(t.unstarted, callRef{tool: call.Name})
	delete(t.unstarted, callRef{call.Name, call.ID})
}

// withdraw stops waiting for a call's result. What it might have stored keeps its label.
func (t *Tagger) withdraw(call agent.Call) {
	if _, neverStarted := t.unstarted[callRef{call.Name, call.ID}]; neverStarted {
		t.forgetUnstarted(call)
		return
	}
	t.awaited.answer(call.Name, call.ID)
}

// answer returns the request that an entry answers, or the join of all that it could.
func (t *Tagger) answer(e agent.Entry) (request, error) {
	if call, ok := t.ranAllTheSame(e); ok {
		p, err := t.parse(call)
		if err != nil {
			return request{}, err
		}
		p.run()
	}
	if r, ok := t.awaited.answer(e.Tool, e.CallID); ok && e.Tool != "" {
		return r, nil
	}
	return request{label: t.unrequested(e)}, nil
}

// ranAllTheSame returns the stopped call that e is the result of: the one that it names or, where no other
// call accounts for it, the tool's last.
func (t *Tagger) ranAllTheSame(e agent.Entry) (agent.Call, bool) {
	if call, named := t.unstarted[callRef{e.Tool, e.CallID}]; named && e.CallID != "" {
		return call, true
	}
	call, stopped := t.unstarted[callRef{tool: e.Tool}]
	return call, stopped && !t.awaited.explains(e.Tool, e.CallID)
}

// unrequested labels content that names no call. If it comes from a store it may be anything stored
// there, and if it comes from some tool it may answer any open call.
func (t *Tagger) unrequested(e agent.Entry) label.Label {
	if reads := t.policy.Tool(e.Tool).Reads; reads != nil {
		return t.stores.read(reads.Store, nil)
	}
	origin := t.policy.Origin(e)
	if origin == agent.MemoryRetrieved {
		return t.stores.read("", nil)
	}
	l := label.Clean
	if e.Tool == "" && origin.IsToolOutput() {
		for r := range t.awaited.open() {
			l = l.Join(r.label)
		}
	}
	return l
}
