package transcript

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
)

// What was imported with a loss or a doubt.
const (
	noteMissing   = "gaps where history is missing from the log, marked as outside content"
	noteMedia     = "images, audio and files, replaced by a placeholder that counts as outside content"
	noteWithheld  = "results whose text the provider keeps to itself, marked as outside content"
	noteEncrypted = "encrypted reasoning blocks, left out"
	noteUnknown   = "items of an unknown type or role, kept as outside content"
	noteProvider  = "calls that the provider ran itself, which a gate in your agent would never see"
	noteRefused   = "calls that a person refused to approve: check their labels"
	noteChoices   = "responses with several choices, of which only the first was read"
	noteNameless  = "tool definitions with no name: the policy lists such a tool only if it was called"
	notePaged     = "tool lists with a further page (nextCursor): give every page"
)

// A conversation is what one record, or one run of loose messages, tells.
type conversation struct {
	id, place string
	events    []event

	loose      bool   // it is made of messages that no record wraps, so more may follow
	ended      bool   // the list of those messages has ended
	paired     bool   // the response that is being read shares a record with it
	exchange   bool   // it is one API call, whose history a later call may repeat
	responseID string // by which a later request can continue it
	previous   string // the response that it continues
}

// An event is content, a call or a result, in the vocabulary of neither provider.
type event struct {
	kind      eventKind
	origin    agent.Origin // of content
	source    string       // what sort of content, where the origin does not tell
	text      string
	ref       importer.Ref
	tool      string
	arguments agent.Fields
	notes     []string
}

type eventKind uint8

const (
	content   eventKind = iota
	reasoning           // content that a later request need not repeat
	remark              // only notes
	turn                // a message starts
	call
	approval // a call that waits for a person; the call that follows from it is the same one
	result
)

// gap stands for history that the model saw and we cannot. It is never assumed to be clean.
func gap() event {
	return event{origin: agent.ToolOutputExternal, source: "missing-history", text: "[not in the log]", notes: []string{noteMissing}}
}

func (c *conversation) add(e event) { c.events = append(c.events, e) }

// size is roughly the memory that c takes.
func (c *conversation) size() (bytes int) {
	const perEvent = 200
	for _, e := range c.events {
		bytes += perEvent + len(e.text)
	}
	return bytes
}

func (c *conversation) say(origin agent.Origin, t text) {
	if t != "" {
		c.add(event{origin: origin, text: string(t)})
	}
}

func (c *conversation) think(t text) {
	if t != "" {
		c.add(event{kind: reasoning, origin: agent.AgentGenerated, source: "reasoning", text: string(t)})
	}
}

func (c *conversation) note(what string) { c.add(event{kind: remark, notes: []string{what}}) }

func (c *conversation) outside(source string, f flat) {
	c.add(event{origin: agent.ToolOutputExternal, source: source, text: f.text(), notes: f.notes})
}

// call adds a call whose arguments are a JSON object, or a string that should hold one.
func (c *conversation) call(kind eventKind, id, tool, arguments text, notes ...string) {
	fields, ok := importer.Arguments([]byte(arguments))
	if !ok {
		notes = append(notes, importer.NoteUnparsed)
	}
	c.add(event{kind: kind, ref: importer.Ref{ID: string(id), Detail: string(tool)}, tool: string(tool), arguments: fields, notes: notes})
}

// callWithText adds a call to a tool that takes free text, as its one argument.
func (c *conversation) callWithText(id, tool text, name string, value text, notes ...string) {
	c.call(call, id, tool, "", notes...)
	c.events[len(c.events)-1].arguments = agent.Fields{{Name: name, Value: agent.Text(string(value))}}
}

func (c *conversation) answer(id, tool text, f flat) {
	c.add(event{kind: result, ref: importer.Ref{ID: string(id), Detail: string(tool)}, tool: string(tool), text: f.text(), notes: f.notes})
}

// awaitsModel reports whether a response that follows in the log can be the answer to c.
func (c *conversation) awaitsModel() bool {
	if c.paired || c.loose || c.ended || len(c.events) == 0 {
		return c.paired || !c.ended
	}
	last := c.events[len(c.events)-1]
	return last.kind != call && last.kind != approval && last.origin != agent.AgentGenerated
}
