// Package coding holds what the readers of coding agents' histories share: their events, the tree of turns
// that rewinds and subagents make, and the case that the tree becomes. The hook takes its events from
// the same readers, so that it gives a replay's decisions.
//
// The model's replies and reasoning are left out: they vouch for nothing, and hold no outside content
// that is not there already.
package coding

import (
	"regexp"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/importer/message"
)

// An Event is an importer.Event with what a coding agent's history says beside it.
type Event struct {
	importer.Event
	Time    string // as RFC 3339 in UTC, which sorts
	Workdir string
	Refused bool // it is the result of a call that the person did not let run
}

// A Line collects the events of one line of a history, or of one event of a hook.
type Line struct {
	message.Reader
	Refused map[string]bool // by call id
}

// NewLine returns an empty Line.
func NewLine() *Line {
	return &Line{Reader: message.Reader{Transcript: &importer.Transcript{}}, Refused: map[string]bool{}}
}

// Stamped returns the events, as having happened at this time in this folder.
func (l *Line) Stamped(time, workdir string) []Event {
	if l.TooLarge() {
		return []Event{{Event: importer.Gap()}}
	}
	events := make([]Event, len(l.Events))
	for i, e := range l.Events {
		events[i] = Event{Event: e, Time: time, Workdir: workdir, Refused: e.Kind == importer.Result && l.Refused[e.Ref.ID]}
	}
	return events
}

// Both agents wrap what they send in the user's name in tags, and keep adding new ones. Unlike those of HTML, their names have several words.
var hostTag = regexp.MustCompile(`^\s*<[a-z]+[-_][a-z_-]+[\s>]`)

// FromHost reports whether text in the user's name opens as a host's notices do.
func FromHost(text string) bool { return hostTag.MatchString(text) }

// Prompt adds text that stands in the user's name. Only what bears no mark of a host is the user's word.
func (l *Line) Prompt(text string) {
	_ = l.Content(jsonlog.String(text), agent.UserDirect) // only blocks can be refused
}

// Notice adds text that the host sent in the user's name.
func (l *Line) Notice(text string) { l.Outside("host", text) }

// Delegated adds what a model told its subagent.
func (l *Line) Delegated(text string) {
	l.Add(importer.Event{Origin: agent.PeerAgentMessage, Source: "parent-agent", Text: text})
}

const summarySource = "summary"

// Summary adds the model's summary of the conversation, which has the label of all that it replaces.
func (l *Line) Summary(text string) {
	l.Add(importer.Event{Origin: agent.AgentGenerated, Source: summarySource, Text: text})
}

// Strings returns the text in n, a string to a line, without the names of types or the bytes of images.
func Strings(n jsonlog.Node) string {
	if n.IsString() {
		return n.Text()
	}
	var parts []string
	for _, child := range n.Children() {
		if child.Key() == "type" || child.Key() == "base64" || child.Get("type").Word() == "base64" {
			continue
		}
		if text := Strings(child); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}
