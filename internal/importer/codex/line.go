package codex

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/coding"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// A Reader says what each line of a rollout means. Its fields are what it knows from the lines before.
type Reader struct {
	Thread  string `json:"thread,omitempty"` // the id of the file's own
	Workdir string `json:"workdir,omitempty"`

	Subagent  bool `json:"subagent,omitempty"`  // a model gives this thread its prompts
	Forked    bool `json:"forked,omitempty"`    // it opens with a copy of a thread in which only a person did
	Inherited bool `json:"inherited,omitempty"` // the current turn is of that copy

	// A prompt is logged twice: as a message, like much that nobody typed, and as an event, which says that it is one.
	Unconfirmed []string `json:"unconfirmed,omitempty"` // the messages since the model last spoke
	Confirmed   []string `json:"confirmed,omitempty"`   // the events since then
	Confirms    bool     `json:"confirms,omitempty"`    // this file has such events

	Asking []string `json:"asking,omitempty"` // the ids of the calls that put questions to the person
}

// Read returns the events of a line.
func (r *Reader) Read(n jsonlog.Node) ([]coding.Event, error) {
	l := coding.NewLine()
	payload := n.Get("payload")
	var err error
	switch n.Get("type").Word() {
	case "session_meta":
		r.session(payload)
	case "turn_context":
		r.Workdir = cmp.Or(payload.Get("cwd").Text(), r.Workdir)
	case "event_msg":
		r.event(l, payload)
	case "response_item":
		err = r.item(l, payload)
	case "compacted":
		l.Summary(payload.Get("message").Text())
	default:
		if !payload.Exists() && n.First("role", "call_id").Exists() { // the first releases wrote bare items
			err = r.item(l, n)
		}
	}
	return l.Stamped(n.Get("timestamp").Text(), r.Workdir), err
}

func (r *Reader) session(meta jsonlog.Node) {
	id := meta.Get("id").Text()
	subagent := meta.Get("source").Get("subagent").Exists()
	switch {
	case r.Thread == "":
		r.Thread = id
		r.Subagent = subagent
		r.Workdir = meta.Get("cwd").Text()
		r.Forked = meta.Get("forked_from_id").HasValue()
	case id != r.Thread && subagent:
		r.Forked = false
	}
}

func (r *Reader) event(l *coding.Line, e jsonlog.Node) {
	switch e.Get("type").Word() {
	case "task_started":
		turn := e.Get("turn_id").Word()
		r.Inherited = r.Forked && len(turn) == len(r.Thread) && turn < r.Thread // both are UUIDs of version 7, which sort by time
	case "user_message":
		text := e.Get("message").Text()
		r.Confirms = true
		r.Confirmed = append(r.Confirmed, text)
		r.settle(l)
		r.prompt(l, text)
	}
}

func (r *Reader) prompt(l *coding.Line, text string) {
	if r.Subagent && !r.Inherited {
		l.Delegated(text)
		return
	}
	Prompt(l, text)
}

// settle adds the messages in the user's name that no event has confirmed.
func (r *Reader) settle(l *coding.Line) {
	for _, text := range r.Unconfirmed {
		switch {
		case slices.Contains(r.Confirmed, text):
		case r.Confirms && !shellCommand.MatchString(text):
			l.Notice(text)
		default:
			r.prompt(l, text)
		}
	}
	r.Unconfirmed = nil
}

func (r *Reader) item(l *coding.Line, item jsonlog.Node) error {
	role := item.Get("role").Word()
	if role != "" && role != "assistant" {
		return r.message(l, item, role)
	}
	r.settle(l)
	r.Confirmed = nil
	id := item.Get("call_id").Text()
	switch kind := item.Get("type").Word(); {
	case role != "", kind == "reasoning", kind == "ghost_snapshot":
		return nil
	case strings.HasSuffix(kind, "_call") && id == "": // the provider ran it, so no gate could have stopped it, and kept what it found
		l.Outside(kind, importer.Gap().Text)
		return nil
	case item.Get("name").Word() == askingTool:
		r.Asking = append(r.Asking, id)
	}
	if server := item.Get("namespace").Word(); strings.HasPrefix(server, "mcp__") { // as its hooks name the tool
		name := strings.TrimRight(server, "_") + "__" + strings.TrimLeft(item.Get("name").Word(), "_")
		item = item.With("name", jsonlog.String(name))
	}
	if err := l.Message(item); err != nil {
		return err
	}
	output := item.Get("output")
	l.Refused[id] = refusal.MatchString(output.Raw())
	if i := slices.Index(r.Asking, id); i >= 0 && output.Exists() {
		r.Asking = slices.Delete(r.Asking, i, i+1)
		Answers(l, askingTool, output)
	}
	return nil
}

// refusal matches an output as it is written. That of a command which ran opens with the host's own heading.
var refusal = regexp.MustCompile(`^"(?:(?:exec command |patch )?rejected by user"|user rejected MCP tool call"|\w+ failed[^\n]*Rejected\(\\+"rejected by user)`)

func (r *Reader) message(l *coding.Line, item jsonlog.Node, role string) error {
	for _, block := range item.Get("content").Elements() {
		text := cmp.Or(block.Get("text").Text(), block.Word())
		switch {
		case text == "":
			if err := l.Content(block, agent.ToolOutputExternal); err != nil {
				return err
			}
		case hostSettings.MatchString(text):
		case role == "user":
			r.Unconfirmed = append(r.Unconfirmed, text)
		default: // such as the list of skills, which anyone may have written
			l.Notice(text)
		}
	}
	return nil
}
