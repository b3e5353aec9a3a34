package hook

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/claudecode"
	"github.com/injecbench/injecbench/internal/importer/codex"
	"github.com/injecbench/injecbench/internal/importer/coding"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// A position is how far a transcript has been read, and what its reader knew there.
type position struct {
	Offset     int64             `json:"offset"`
	ClaudeCode claudecode.Reader `json:"claudeCode,omitzero"`
	Codex      codex.Reader      `json:"codex,omitzero"`
}

// catchUp adds all that the model has read since the last call. It adds the calls that it meets to calls, by id.
func (t *turn) catchUp(calls map[string]agent.Call) {
	if _, passed := calls[t.in.callID]; !passed {
		if err := t.readOn(calls); err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.add(agent.Resumed{})
		}
	}
	for _, e := range t.Reported {
		t.add(agent.Entered{Entry: e})
	}
	t.Reported = nil
}

// readOn reads the transcript's new lines, up to that of the call which is being judged.
func (t *turn) readOn(calls map[string]agent.Call) error {
	path := t.transcript(t.in)
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	at := t.Transcripts[path]
	if at == nil || at.Offset > info.Size() {
		at = &position{}
		t.Transcripts[path] = at
	}
	lines := bufio.NewReader(io.NewSectionReader(file, at.Offset, info.Size()-at.Offset))
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // a line with no end is still being written
			return nil
		}
		if err != nil {
			return err
		}
		at.Offset += int64(len(line))
		for _, e := range t.eventsOf(at, line) {
			t.logged(e, calls)
		}
		if _, reached := calls[t.in.callID]; reached {
			return nil
		}
	}
}

func (t *turn) eventsOf(at *position, line []byte) []coding.Event {
	if len(bytes.TrimSpace(line)) == 0 {
		return nil
	}
	var events []coding.Event
	n, err := jsonlog.Parse(line)
	if err == nil {
		events, err = t.read(at, n)
	}
	if err != nil {
		return []coding.Event{{Event: importer.Gap()}}
	}
	return events
}

func (t *turn) logged(e coding.Event, calls map[string]agent.Call) {
	call, known := calls[e.Ref.ID]
	switch {
	case e.Kind == importer.Call && !known && e.Ref.ID != "":
		call = agent.Call{ID: e.Ref.ID, Name: e.Tool, Arguments: e.Arguments}
		calls[call.ID] = call
		if call.ID != t.in.callID { // no hook has seen it, and its result will show if it ran
			t.locate(e.Workdir)
			t.add(agent.Proposed{Call: call, Decision: agent.Allow})
		}
	case e.Kind == importer.Result && known:
		t.answered(call, e.Text)
	case e.Kind == importer.Result:
		t.enter(agent.Entry{Origin: agent.ToolOutputExternal, Content: e.Text})
	case e.Origin == agent.AgentGenerated && e.Text != "": // a summary, perhaps of more than the log holds
		t.add(agent.Resumed{})
		fallthrough
	case e.Text != "":
		t.enter(agent.Entry{Origin: e.Origin, SourceID: e.Source, Content: e.Text})
	}
}

// answered adds a result, unless that is only our own objection: it quotes the call, which would then seem to come from outside.
func (t *turn) answered(call agent.Call, result string) {
	open := t.Open[call.ID]
	if !open.Blocked {
		t.enter(agent.Entry{Tool: call.Name, CallID: call.ID, Content: result})
	}
	if open.Held == nil || t.CanAsk {
		delete(t.Open, call.ID)
	}
}

// enter adds an entry of the transcript, in place of what a hook reported of it.
func (t *turn) enter(e agent.Entry) {
	t.add(agent.Entered{Entry: e})
	t.Reported = slices.DeleteFunc(t.Reported, func(r agent.Entry) bool {
		return r.CallID == e.CallID && (e.CallID != "" || r.Content == e.Content)
	})
}

func (t *turn) locate(workdir string) {
	if workdir != "" && workdir != t.Workdir {
		t.Workdir = workdir
		t.add(agent.Located{Location: agent.Location{Workdir: workdir}})
	}
}
