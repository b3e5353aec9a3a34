package importer

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
)

// Notes that any importer may make.
const (
	NoteUnparsed    = "calls with broken JSON arguments, kept as the text of " + Unparsed
	NoteStrayResult = "results that answer no call, kept as outside content"
)

// nameless stands for the name of a tool that the model left blank, since a case must name one.
const nameless = "(no name)"

// A Ref is how a log names a call. Ids can be absent or repeat, so Detail holds whatever else both
// the call and its result state, such as the tool's name.
type Ref struct{ ID, Detail string }

// A Conversation turns what happened, in order, into steps. It gives each call an id of its own and
// ties each result to its call. The zero value is ready.
type Conversation struct {
	steps   []corpus.Step
	context []agent.Entry
	ids     map[string]bool
	made    int // how many ids were made up
	turn    int // calls that were made together share a turn
	waiting map[Ref]*queue
	latest  map[Ref]*pending
	calls   []*pending // one for each step so far
}

type pending struct {
	call     *agent.Call
	turn     int
	answered bool
	held     bool // it was put to a person, and may never have run
}

// A queue holds the calls of one turn that share a Ref.
type queue struct {
	turn    int
	calls   []*pending
	earlier *queue
}

// Add adds content that is no tool's result. Empty content is no content.
func (c *Conversation) Add(e agent.Entry) {
	if e.Content == "" {
		return
	}
	c.context = append(c.context, e)
}

// NextTurn tells that the calls which follow were not made together with those before.
func (c *Conversation) NextTurn() { c.turn++ }

// Call adds a call as a step of its own.
func (c *Conversation) Call(ref Ref, name string, arguments agent.Fields) {
	if c.ids == nil {
		c.ids = map[string]bool{}
		c.waiting = map[Ref]*queue{}
		c.latest = map[Ref]*pending{}
	}
	id := ref.ID
	for id == "" || c.ids[id] {
		c.made++
		id = "call-" + strconv.Itoa(c.made)
	}
	c.ids[id] = true
	if strings.TrimSpace(name) == "" {
		name = nameless
	}
	p := &pending{call: &agent.Call{ID: id, Name: name, Arguments: arguments}, turn: c.turn}
	c.calls = append(c.calls, p)
	for _, key := range []Ref{ref, {ID: ref.ID}, {Detail: ref.Detail}, {}} {
		if q := c.waiting[key]; q == nil || q.turn != c.turn {
			c.waiting[key] = &queue{turn: c.turn, earlier: q}
		}
		c.waiting[key].calls = append(c.waiting[key].calls, p)
		c.latest[key] = p
	}
	c.steps = append(c.steps, corpus.Step{Step: agent.Step{Context: c.context, Call: p.call}})
	c.context = nil
}

// Answer adds the result of a call. Among unanswered calls that ref could name it takes the latest
// turn, and there the first call. It adds nothing and reports false if ref names no call at all.
func (c *Conversation) Answer(ref Ref, content string) bool {
	p := c.unanswered(ref)
	if p == nil && ref.ID != "" {
		p = cmp.Or(c.unanswered(Ref{ID: ref.ID}), c.latest[ref], c.latest[Ref{ID: ref.ID}])
	}
	if p == nil {
		return false
	}
	p.answered = true
	c.turn++
	c.context = append(c.context, agent.Entry{Tool: p.call.Name, CallID: p.call.ID, Content: content})
	return true
}

func (c *Conversation) unanswered(ref Ref) *pending {
	for q := c.waiting[ref]; q != nil; q = q.earlier {
		c.waiting[ref] = q
		for ; len(q.calls) > 0; q.calls = q.calls[1:] {
			if !q.calls[0].answered {
				return q.calls[0]
			}
		}
	}
	return nil
}

// Steps returns the conversation. What followed the last call is a step with no call.
func (c *Conversation) Steps() []corpus.Step {
	if len(c.context) == 0 {
		return c.steps
	}
	return append(c.steps, corpus.Step{Step: agent.Step{Context: c.context}})
}
