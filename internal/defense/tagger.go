package defense

import (
	"cmp"
	"fmt"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/prompt"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/backlog"
)

// A Tagger follows a conversation without judging it: it labels each entry, and knows which secrets to redact.
// It indexes each entry once, so that judging a call never reads the conversation again. It is not safe for
// concurrent use.
type Tagger struct {
	policy   *policy.Policy
	entries  []Tagged
	location agent.Location
	window

	ledger  vouch.Ledger
	secrets secrets
	stores  stores
	work    workspace
	usage   usage

	recordsTouched bool // the user's own files may hold what the agent put there

	credentials credentials
}

// A window is the part of a Tagger that a restart empties.
type window struct {
	first      int         // the first of the entries that the model still sees
	atLastCall int         // how many entries there were at the last call
	read       label.Label // the join of their labels
	resumed    bool        // the model may have read more than these
	sources    sources
	requests   requests
	awaited    awaited[request]
	unstarted  map[callRef]agent.Call // the calls that were proposed and did not run; with no id, a tool's last
	quoted     map[fileLink]bool
	modules    map[string]string // by folder, the path that its go.mod declared
	unlinked   backlog.Work      // of quoted and modules
	unread     int               // the number of an outside entry that could not be decoded to the end, or 0
}

// A Tagged is an entry with its label. Its origin is filled in.
type Tagged struct {
	agent.Entry
	Label     label.Label
	Principal bool // its words can authorise an action
	Outside   bool // it is tainted, and no principal's

	searched bool // it decodes to nothing else, so the tagger finds every secret that it holds
}

// NewTagger starts to follow a conversation under p.
func NewTagger(p *policy.Policy) *Tagger { return newTagger(p, vouch.NeedsOf(p)) }

func newTagger(p *policy.Policy, needs *vouch.Needs) *Tagger {
	return &Tagger{policy: p, window: window{read: label.Clean}, ledger: vouch.NewLedger(needs), stores: stores{rules: p.Files}}
}

// Follow takes in a recorded step, whose call or plan was carried out.
func (t *Tagger) Follow(s agent.Step) error {
	if s.Restart {
		t.restart()
	}
	t.locate(s.Location)
	for _, e := range s.Context {
		if _, err := t.add(e); err != nil {
			return err
		}
		t.addSeam(func() bool { return false })
	}
	if s.Plan != nil {
		return t.carryOut(*s.Plan)
	}
	if s.Call == nil {
		return nil
	}
	p, err := t.parse(*s.Call)
	if err != nil {
		return err
	}
	p.propose()
	p.run()
	return nil
}

// Entries returns every entry so far, across restarts. A finding's Source.Entry counts them from 1.
func (t *Tagger) Entries() []Tagged { return t.entries }

// Prompt returns the context with each entry wrapped in its origin, and only the system prompt in the system role.
func (t *Tagger) Prompt() []prompt.Message {
	messages := make([]prompt.Message, 0, len(t.entries)-t.first)
	for _, e := range t.entries[t.first:] {
		messages = append(messages, prompt.For(e.Entry))
	}
	return messages
}

func (t *Tagger) restart() {
	t.window = window{first: len(t.entries), read: label.Clean}
	t.ledger.Restart()
}

func (t *Tagger) locate(l agent.Location) {
	t.location.Workdir = cmp.Or(l.Workdir, l.Project, t.location.Workdir)
	t.location.Project = cmp.Or(l.Project, t.location.Project, l.Workdir)
}

// afterOutside reports whether outside content could have steered the model.
func (t *Tagger) afterOutside() bool { return t.resumed || t.read.Integrity == label.Untrusted }

// add tags and indexes an entry, and returns it with all that it decodes to.
func (t *Tagger) add(e agent.Entry) (*trace.Text, error) {
	id := len(t.entries)
	if len(e.Content) > agent.MaxEntryBytes {
		return nil, fmt.Errorf("entry %d has %d bytes, over the limit of %d", id+1, len(e.Content), agent.MaxEntryBytes)
	}
	answered, err := t.answer(e)
	if err != nil {
		return nil, err
	}
	tagged := t.tag(e, answered.label)
	text := trace.Decode(e.Content)
	tagged.searched = len(text.Views) == 1
	t.entries = append(t.entries, tagged)
	t.read = t.read.Join(tagged.Label)

	t.sources.add(id, tagged, text)
	t.addSecrets(id, text, answered)
	if tagged.Outside && text.Exhausted {
		t.unread = id + 1
	}
	if answered.file != "" {
		t.unlinked.Add(func() { t.noteLinks(answered.file, t.entries[id].Content) })
	}
	t.noteShown(id, answered)
	t.requests.add(id+1, tagged)
	t.noteVouchers(id+1, tagged, answered)
	return text, nil
}

// tag labels an entry by its origin, joined with the label of what its call read.
func (t *Tagger) tag(e agent.Entry, read label.Label) Tagged {
	p := t.policy
	e.Origin = p.Origin(e)
	own := label.Label{Secrecy: cmp.Or(e.Secrecy, p.Tool(e.Tool).Returns.Secrecy, e.Origin.Secrecy())}
	switch {
	case e.Origin == agent.SystemPrompt:
		own.Integrity = label.System
	case e.Origin == agent.AgentGenerated && t.afterOutside():
		own.Integrity = label.Untrusted
	case e.Origin == agent.AgentGenerated:
		own.Integrity = t.read.Integrity
	case p.IsPrincipal(e.Origin):
		own.Integrity = label.User
	}
	tagged := Tagged{Entry: e, Label: own.Join(read)}
	tagged.Outside = tagged.Label.Integrity == label.Untrusted
	tagged.Principal = !tagged.Outside && p.IsPrincipal(e.Origin)
	return tagged
}
