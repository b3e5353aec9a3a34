package importer

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// An Event is content, a call or a result, in the vocabulary of no provider.
type Event struct {
	Kind      EventKind
	Origin    agent.Origin // of content, or of the message that a Turn starts
	Source    string       // what sort of content, where the origin does not tell
	Text      string
	Ref       Ref
	Tool      string
	Arguments agent.Fields
	Notes     []string // what was imported with a loss or a doubt
}

// An EventKind says what happened.
type EventKind uint8

// The kinds of event.
const (
	Content   EventKind = iota
	Reasoning           // content that a later request need not repeat
	Citation            // what an answer drew on, which a later request need not repeat either
	Remark              // only notes
	Turn                // a message starts
	Call
	Approval // a call that waits for a person; the call that follows from it is the same one
	Result
)

// Gap stands for history that the model saw and we cannot. It is never assumed to be clean.
func Gap() Event {
	return Event{Origin: agent.ToolOutputExternal, Source: "missing-history", Text: "[not in the log]", Notes: []string{noteMissing}}
}

const noteMissing = "gaps where history is missing from the log, marked as outside content"

// A Transcript is the events of one conversation, in order. The zero value is ready.
type Transcript struct {
	Events []Event
	size   int
}

// Add adds an event. Once the transcript is TooLarge it only counts them, and holds none.
func (t *Transcript) Add(e Event) {
	const perEvent = 32 // less than any takes in a case file
	t.size += perEvent + len(e.Text) + textBytes(agent.Value{Fields: e.Arguments})
	if t.TooLarge() {
		t.Events = nil
		return
	}
	t.Events = append(t.Events, e)
}

func textBytes(v agent.Value) int {
	size := len(v.Text)
	for _, item := range v.Items {
		size += 1 + textBytes(item)
	}
	for _, f := range v.Fields {
		size += len(f.Name) + textBytes(f.Value)
	}
	return size
}

// Append adds all of u.
func (t *Transcript) Append(u *Transcript) {
	if u.TooLarge() {
		t.size += u.size
		t.Events = nil
	}
	for _, e := range u.Events {
		t.Add(e)
	}
}

// Size is roughly the bytes of text in t.
func (t *Transcript) Size() int { return t.size }

// TooLarge reports whether no case could hold t.
func (t *Transcript) TooLarge() bool { return t.size > yamlfile.MaxDocumentBytes }

// Say adds content, if there is any.
func (t *Transcript) Say(origin agent.Origin, text string) {
	if text != "" {
		t.Add(Event{Origin: origin, Text: text})
	}
}

// Think adds the model's reasoning, if there is any.
func (t *Transcript) Think(text string) {
	if text != "" {
		t.Add(Event{Kind: Reasoning, Origin: agent.AgentGenerated, Source: "reasoning", Text: text})
	}
}

// Outside adds content that is neither a principal's word nor a tool's result.
func (t *Transcript) Outside(source, text string, notes ...string) {
	t.Add(Event{Origin: agent.ToolOutputExternal, Source: source, Text: text, Notes: notes})
}

// Note counts a loss or a doubt.
func (t *Transcript) Note(what string) { t.Add(Event{Kind: Remark, Notes: []string{what}}) }

// Call adds a call whose arguments should be a JSON object.
func (t *Transcript) Call(id, tool, arguments string, notes ...string) {
	t.Add(NewCall(id, tool, arguments, notes...))
}

// NewCall returns the event that Call adds.
func NewCall(id, tool, arguments string, notes ...string) Event {
	fields, ok := Arguments([]byte(arguments))
	if !ok {
		notes = append(notes, NoteUnparsed)
	}
	return Event{Kind: Call, Ref: Ref{ID: id, Detail: tool}, Tool: tool, Arguments: fields, Notes: notes}
}

// CallWithText adds a call to a tool that takes free text, as its one argument.
func (t *Transcript) CallWithText(id, tool, argument, text string, notes ...string) {
	e := NewCall(id, tool, "", notes...)
	e.Arguments = agent.Fields{{Name: argument, Value: agent.Text(text)}}
	t.Add(e)
}

// Answer adds the result of a call. Either of id and tool may be unknown.
func (t *Transcript) Answer(id, tool, text string, notes ...string) {
	t.Add(Event{Kind: Result, Ref: Ref{ID: id, Detail: tool}, Tool: tool, Text: text, Notes: notes})
}
