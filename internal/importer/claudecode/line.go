package claudecode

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

// A Reader says what each line of a transcript means. Its fields are what it knows from the lines before.
type Reader struct {
	Begun bool              `json:"begun,omitempty"`
	Queue []string          `json:"queue,omitempty"` // prompts that wait while the agent works
	Taken []string          `json:"taken,omitempty"` // those that left the queue, and have had no line of their own
	Tools map[string]string `json:"tools,omitempty"` // by id, of the calls that have no result yet
	Reply string            `json:"reply,omitempty"` // the id of the latest reply, which has a line for each block
}

// Read returns the events of a line.
func (r *Reader) Read(n jsonlog.Node) ([]coding.Event, error) {
	l := coding.NewLine()
	if !r.Begun && n.Get("uuid").Exists() {
		r.Begun = true
		if n.First("parentUuid", "logicalParentUuid").Exists() { // it carries on from another file
			l.Add(importer.Gap())
		}
	}
	var err error
	switch n.Get("type").Word() {
	case "assistant":
		err = r.reply(l, n.Get("message"))
	case "user":
		err = r.user(l, n)
	case "attachment":
		r.attachment(l, n)
	case "queue-operation":
		r.queue(n)
	case "system":
		if n.Get("subtype").Word() == "local_command" {
			Prompt(l, n.Get("content").Text())
		}
	}
	return l.Stamped(n.Get("timestamp").Text(), n.Get("cwd").Text()), err
}

func (r *Reader) reply(l *coding.Line, message jsonlog.Node) error {
	if id := message.Get("id").Text(); id != r.Reply {
		l.Add(importer.Event{Kind: importer.Turn})
		r.Reply = id
	}
	for _, text := range r.Taken {
		Prompt(l, text)
	}
	r.Taken = nil
	for _, block := range message.Get("content").Children() {
		if slices.Contains([]string{"text", "thinking", "redacted_thinking"}, block.Get("type").Word()) {
			continue
		}
		if err := l.Content(block, agent.AgentGenerated); err != nil {
			return err
		}
		if r.Tools == nil {
			r.Tools = map[string]string{}
		}
		r.Tools[block.Get("id").Text()] = block.Get("name").Text()
	}
	return nil
}

func isResult(block jsonlog.Node) bool { return block.Get("type").Word() == "tool_result" }

func (r *Reader) user(l *coding.Line, n jsonlog.Node) error {
	for _, block := range n.Get("message").Get("content").Elements() {
		if block.IsString() || block.Get("type").Word() == "text" {
			userText(l, n, textOf(block))
			continue
		}
		if err := l.Content(block, agent.ToolOutputExternal); err != nil {
			return err
		}
		if isResult(block) {
			r.result(l, block, n.Get("toolUseResult"))
		}
	}
	return nil
}

func textOf(block jsonlog.Node) string {
	if block.IsString() {
		return block.Text()
	}
	return block.Get("text").Text()
}

var refusal = regexp.MustCompile(`(?s)^(?:The user doesn't want to (?:proceed with this tool use|take this action)|Permission for this tool use was denied)` +
	`(?:[^\n]*[Tt]he user said:\n(.*))?`)

// IsRefusal reports whether the text of an error says that the person did not let the call run.
func IsRefusal(text string) bool { return refusal.MatchString(text) }

// result adds what the person said through a call's result.
func (r *Reader) result(l *coding.Line, block, details jsonlog.Node) {
	id := block.Get("tool_use_id").Text()
	tool, called := r.Tools[id]
	delete(r.Tools, id)
	if !block.Get("is_error").IsTrue() {
		Answers(l, tool, details)
		return
	}
	match := refusal.FindStringSubmatch(coding.Strings(block.Get("content")))
	if match == nil {
		return
	}
	l.Refused[id] = true
	// An MCP server writes the whole of its errors, so it could put words in the person's mouth.
	if called && !strings.Contains(strings.ToLower(tool), "mcp") {
		l.Prompt(match[1])
	}
}

// Answers adds what the person chose or typed, if the tool is the one that asks them. The questions are the model's words.
func Answers(l *coding.Line, tool string, details jsonlog.Node) {
	if tool == "AskUserQuestion" {
		l.Prompt(coding.Strings(details.Get("answers")))
	}
}

// NotTyped knows a notice, a skill's text, a summary, an accepted plan, a scheduled prompt, and the task that a model gave to a subagent.
func NotTyped(line jsonlog.Node) bool {
	for _, flag := range [...]string{"isMeta", "isCompactSummary", "isSidechain", "isSynthetic", "isVisibleInTranscriptOnly"} {
		if line.Get(flag).IsTrue() {
			return true
		}
	}
	if sender := line.Get("origin").Get("kind"); sender.HasValue() && sender.Word() != "human" {
		return true
	}
	return line.Get("promptSource").Word() == "system" || line.First("parent_tool_use_id", "sourceToolUseID", "planContent", "wakeupSource").Exists()
}

func (r *Reader) attachment(l *coding.Line, n jsonlog.Node) {
	a := n.Get("attachment")
	kind := a.Get("type").Text()
	if kind != "queued_command" {
		l.Outside(kind, coding.Strings(a))
		return
	}
	text := coding.Strings(a.Get("prompt"))
	isText := func(other string) bool { return other == text }
	r.Taken = slices.DeleteFunc(r.Taken, isText)
	r.Queue = slices.DeleteFunc(r.Queue, isText)
	if NotTyped(n) || NotTyped(a) || a.Get("commandMode").Word() == "task-notification" {
		l.Notice(text)
		return
	}
	Prompt(l, text)
}

// queue follows the prompts that are typed while the agent works. One that is removed was handed to the
// model in mid-turn, and some releases keep no other record of it. One that is dequeued gets a line of its own.
func (r *Reader) queue(n jsonlog.Node) {
	switch operation := n.Get("operation").Word(); {
	case operation == "enqueue":
		r.Queue = append(r.Queue, coding.Strings(n.Get("content")))
	case operation == "popAll": // the person took them back
		r.Queue = nil
	case len(r.Queue) > 0:
		text := cmp.Or(coding.Strings(n.Get("content")), r.Queue[0])
		r.Queue = slices.DeleteFunc(r.Queue, func(other string) bool { return other == text })
		if operation == "remove" {
			r.Taken = append(r.Taken, text)
		}
	}
}
