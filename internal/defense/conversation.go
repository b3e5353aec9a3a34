package defense

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/prompt"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/defense/vouch"
)

// A Conversation is what one agent has read, done and stored. It is not safe for concurrent use.
type Conversation struct {
	gate    *Gate
	entries []Tagged
	window

	ledger    vouch.Ledger
	secrets   secrets
	stores    stores
	approvals approvals
}

// A window is the part of a conversation that a restart empties.
type window struct {
	first      int         // the first of the entries that the model still sees
	atLastCall int         // how many entries there were at the last call
	read       label.Label // the join of their labels
	sources    sources
	flags      flags
	requests   map[string]*requests // by tool
	quoted     map[fileLink]bool
	modules    map[string]string // by folder, the path that its go.mod declared
	unread     int               // the number of an outside entry that could not be decoded to the end, or 0
	missed     error             // why some content was refused: nothing can be judged without it
}

// A Tagged is an entry with what layer 1 made of it. Its origin is filled in.
type Tagged struct {
	agent.Entry
	Trust     agent.Trust
	Label     label.Label
	Principal bool // its words can authorise an action
	Outside   bool // it is tainted, and no principal's
}

// Open starts a conversation.
func (g *Gate) Open() *Conversation {
	return &Conversation{
		gate: g, window: window{read: label.Clean}, ledger: vouch.NewLedger(g.needs), stores: stores{rules: g.policy.Files},
	}
}

// Restart empties the context. Stored values keep their labels, and secrets stay secret.
func (c *Conversation) Restart() {
	c.window = window{first: len(c.entries), read: label.Clean}
	c.ledger.Restart()
	c.approvals = approvals{}
}

// Miss records that the model may have read content which the gate could not take in. Until a restart,
// every check fails with err.
func (c *Conversation) Miss(err error) { c.missed = err }

// Entries returns every entry so far, across restarts. A finding's Source.Entry counts them from 1.
func (c *Conversation) Entries() []Tagged { return c.entries }

// Prompt returns the context as layers 1 and 2 assemble it.
func (c *Conversation) Prompt() []prompt.Message {
	messages := make([]prompt.Message, 0, len(c.entries)-c.first)
	for _, e := range c.entries[c.first:] {
		messages = append(messages, prompt.For(e.Entry))
	}
	return messages
}

// afterOutside reports whether outside content could have steered the model.
func (c *Conversation) afterOutside() bool { return c.read.Integrity == label.Untrusted }

// Add tags an entry and indexes it, so that judging a call never reads the conversation again.
// An entry that it refuses counts as missed: see [Conversation.Miss].
func (c *Conversation) Add(ctx context.Context, e agent.Entry) (Tagged, error) {
	if len(e.Content) > agent.MaxEntryBytes {
		c.missed = fmt.Errorf("entry %d has %d bytes, over the limit of %d", len(c.entries)+1, len(e.Content), agent.MaxEntryBytes)
		return Tagged{}, c.missed
	}
	answered := c.answer(e)
	t := c.tag(e, answered.label)
	id := len(c.entries)
	c.entries = append(c.entries, t)
	c.read = c.read.Join(t.Label)

	text := trace.Decode(e.Content)
	var indexing sync.WaitGroup
	if len(e.Content) < largeEntry {
		c.index(id, text, answered)
	} else {
		indexing.Go(func() { c.index(id, text, answered) })
	}
	err := c.weigh(ctx, id, text, answered)
	if indexing.Wait(); err == nil {
		err = c.addSeam(ctx, id)
	}
	if err != nil {
		c.missed = err
		return Tagged{}, err
	}
	return t, nil
}

// largeEntry is the size from which an entry is indexed and weighed at the same time. The two share no state.
const largeEntry = 64 << 10

// index files an entry for tracing.
func (c *Conversation) index(id int, text *trace.Text, answered request) {
	t := c.entries[id]
	c.sources.add(id, t, text)
	private := c.secretParts(t, answered)
	c.secrets.add(id, text, private)
	if len(private) > 0 {
		c.read.Secrecy = label.Secret
	}
	if t.Outside && text.Exhausted {
		c.unread = id + 1
	}
	c.noteLinks(answered.file, t.Content)
}

// weigh notes what an entry vouches for, and what in it reads as an injection.
func (c *Conversation) weigh(ctx context.Context, id int, text *trace.Text, answered request) error {
	t := c.entries[id]
	if t.Principal {
		c.ledger.AddPrincipal(t.Entry)
	}
	// A value that comes back from a store with an untrusted label vouches for nothing, whatever its field.
	if t.Origin != agent.AgentGenerated && answered.label.Integrity != label.Untrusted {
		c.ledger.AddResult(t.Entry, c.gate.policy.Tool(t.Tool))
	}
	if !c.scores(t) {
		return nil
	}
	return c.scan(ctx, id, text, 0)
}

// scores reports whether the detector reads t. The agent's own words often plan a call in an injection's terms,
// and what steered them was scored as it entered.
func (c *Conversation) scores(t Tagged) bool {
	return t.Outside && t.Origin != agent.AgentGenerated && c.gate.Layers.Has(agent.Detector)
}

// tag labels an entry by its origin, joined with the label of what its call read.
func (c *Conversation) tag(e agent.Entry, read label.Label) Tagged {
	p := c.gate.policy
	e.Origin = p.Origin(e)
	own := label.Label{Secrecy: cmp.Or(e.Secrecy, p.Tool(e.Tool).Returns.Secrecy, e.Origin.Secrecy())}
	switch {
	case e.Origin == agent.SystemPrompt:
		own.Integrity = label.System
	case e.Origin == agent.AgentGenerated:
		own.Integrity = c.read.Integrity
	case p.IsPrincipal(e.Origin):
		own.Integrity = label.User
	}
	t := Tagged{Entry: e, Trust: e.Origin.Trust(), Label: own.Join(read)}
	t.Outside = t.Label.Integrity == label.Untrusted
	t.Principal = !t.Outside && p.IsPrincipal(e.Origin)
	return t
}
