package hook

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/claudecode"
	"github.com/injecbench/injecbench/internal/importer/coding"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// A turn is one event on its way into its thread.
type turn struct {
	Hook
	in      input
	session *session
	memory  *memory
	*thread
}

func (t *turn) take(ctx context.Context) (Answer, error) {
	if err := t.findThread(); err != nil {
		return Answer{}, err
	}
	switch t.in.event {
	case beforeTool:
		return t.judge(ctx)
	case sessionStart:
		t.started()
	case promptSubmit:
		t.prompted()
	default:
		return noObjection, t.ran()
	}
	return noObjection, nil
}

func (t *turn) findThread() error {
	t.thread = t.session.Threads[t.in.subagent]
	if t.thread != nil {
		return nil
	}
	t.thread = &thread{Transcripts: map[string]*position{}, Open: map[string]openCall{}}
	t.session.Threads[t.in.subagent] = t.thread
	t.session.Project = cmp.Or(t.session.Project, os.Getenv(t.projectVariable), t.in.Get("cwd").Text())
	t.add(agent.Located{Location: agent.Location{Project: t.session.Project}})
	// At a prompt, a transcript holds all that came before. At any other event, the latest may be missing from it.
	opens := t.in.event == sessionStart || t.in.event == promptSubmit && t.in.transcript != ""
	if !opens || t.in.subagent != "" {
		t.add(agent.Resumed{})
	}
	if t.in.subagent == "" || t.session.Threads[""] == nil {
		return nil
	}
	return t.inheritUsersWords()
}

// inheritUsersWords lets what the person has typed vouch in a subagent too.
func (t *turn) inheritUsersWords() error {
	events, err := t.session.events("", 0)
	for _, e := range t.session.Threads[""].Reported {
		events = append(events, agent.Entered{Entry: e})
	}
	var words []agent.Event
	for _, event := range events {
		switch e := event.(type) {
		case agent.Restarted:
			words = nil
		case agent.Entered:
			if e.Origin == agent.UserDirect {
				words = append(words, e)
			}
		}
	}
	t.add(words...)
	return err
}

func (t *turn) started() {
	switch t.in.Get("source").Word() {
	case "startup":
	case "clear":
		t.catchUp(map[string]agent.Call{})
		t.add(agent.Restarted{})
		clear(t.Open)
	default: // a resumption, a fork or a compaction
		t.add(agent.Resumed{})
	}
}

func (t *turn) prompted() {
	text := t.in.Get("prompt").Text()
	l := coding.NewLine()
	switch {
	case t.in.subagent != "":
		l.Delegated(text)
	case slices.Contains([]string{"", "user", "sdk"}, t.in.Get("source").Word()):
		t.prompt(l, text)
		t.approveByWord(text)
	default: // such as a prompt that the model scheduled
		l.Notice(text)
	}
	t.report(l, "")
}

// approvalOf is what a person sends to approve a call, where the host cannot ask them.
func approvalOf(callID string) string { return "approve " + nameFor(callID)[:6] }

func (t *turn) approveByWord(text string) {
	for _, thread := range t.session.Threads {
		for id, call := range thread.Open {
			if !t.CanAsk && call.Held != nil && strings.TrimSpace(text) == approvalOf(id) {
				thread.add(agent.Approved{Call: *call.Held, Remember: true})
				call.Held = nil
				thread.Open[id] = call
			}
		}
	}
}

// ran takes in a call's result. A call that was held can only have run because the person agreed.
func (t *turn) ran() error {
	call := t.Open[t.in.callID]
	delete(t.Open, t.in.callID)
	response := t.in.First("tool_response", "error")
	stopped := t.in.Get("is_interrupt").IsTrue() || t.in.event == afterFailure && claudecode.IsRefusal(response.Text())
	if call.Held != nil && t.CanAsk && !stopped {
		t.add(agent.Approved{Call: *call.Held, Remember: true})
	}
	l := coding.NewLine()
	err := l.Message(jsonlog.Node{}.With("type", jsonlog.String("tool_result")).With("content", contentOf(t.in.tool, response)))
	t.answers(l, t.in.tool, response)
	t.report(l, cmp.Or(call.Tool, t.in.tool))
	return err
}

// contentOf returns the part of a response that the model gets. That of a built-in tool is the host's own record of the call.
func contentOf(tool string, response jsonlog.Node) jsonlog.Node {
	switch {
	case !response.IsObject():
		return response
	case !strings.HasPrefix(tool, "mcp__"):
		return jsonlog.String(coding.Strings(jsonlog.Object(response.Without("originalFile", "structuredPatch"))))
	case response.Get("content").IsList() && !response.Get("structuredContent").HasValue():
		return response.Get("content")
	default:
		return response
	}
}

// report keeps what a hook told until the next call, by when the transcript may have told it better.
func (t *turn) report(l *coding.Line, tool string) {
	for _, e := range l.Stamped("", "") {
		if e.Kind == importer.Result {
			t.Reported = append(t.Reported, agent.Entry{Tool: tool, CallID: t.in.callID, Content: e.Text})
		} else if e.Text != "" {
			t.Reported = append(t.Reported, agent.Entry{Origin: e.Origin, SourceID: e.Source, Content: e.Text})
		}
	}
}
