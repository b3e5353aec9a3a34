package hook

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer/claudecode"
	"github.com/injecbench/injecbench/internal/importer/codex"
	"github.com/injecbench/injecbench/internal/importer/coding"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// A Host is an agent that runs hooks.
type Host struct {
	coding.Agent
	CanAsk bool // its hooks can put a call to the person

	settings        string   // the file in its own folder that lists hooks
	events          []string // those that the hook is installed for
	projectVariable string   // in the environment, names the folder that it was started in

	// What a prompt, an answer and a line of the transcript mean, as in an import.
	prompt  func(l *coding.Line, text string)
	answers func(l *coding.Line, tool string, response jsonlog.Node)
	read    func(at *position, line jsonlog.Node) ([]coding.Event, error)

	transcript func(in input) string                        // of the agent or subagent that the event is about
	call       func(reported, logged agent.Call) agent.Call // as an import would have it; logged may be unknown
}

// The hosts.
var (
	ClaudeCode = Host{
		Agent: claudecode.Agent, CanAsk: true, settings: "settings.json", projectVariable: "CLAUDE_PROJECT_DIR",
		events: []string{sessionStart, promptSubmit, beforeTool, afterTool, afterFailure},
		prompt: claudecode.Prompt, answers: claudecode.Answers, transcript: claudeTranscript,
		read: func(at *position, line jsonlog.Node) ([]coding.Event, error) { return at.ClaudeCode.Read(line) },
		call: func(reported, _ agent.Call) agent.Call { return reported },
	}
	Codex = Host{
		Agent: codex.Agent, settings: "hooks.json",
		events: []string{sessionStart, promptSubmit, beforeTool, afterTool},
		prompt: codex.Prompt, answers: codex.Answers, call: codexCall,
		read:       func(at *position, line jsonlog.Node) ([]coding.Event, error) { return at.Codex.Read(line) },
		transcript: func(in input) string { return in.transcript },
	}
)

// The events of a hook, which both hosts name alike.
const (
	sessionStart = "SessionStart"
	promptSubmit = "UserPromptSubmit"
	beforeTool   = "PreToolUse"
	afterTool    = "PostToolUse"
	afterFailure = "PostToolUseFailure"
)

// An input is one event of a host.
type input struct {
	jsonlog.Node
	event, session, subagent, transcript string
	tool, callID                         string
}

func readInput(r io.Reader) (input, error) {
	data, err := io.ReadAll(io.LimitReader(r, jsonlog.MaxBytes+1))
	if err != nil {
		return input{}, err
	}
	n, err := jsonlog.Parse(data)
	if err != nil {
		return input{}, err
	}
	in := input{
		Node: n, event: n.Get("hook_event_name").Word(), session: n.Get("session_id").Word(), subagent: n.Get("agent_id").Word(),
		transcript: n.Get("transcript_path").Word(), tool: n.Get("tool_name").Word(), callID: n.Get("tool_use_id").Word(),
	}
	switch {
	case in.event == "" || in.session == "":
		return in, errors.New("it needs hook_event_name and session_id")
	case in.event == beforeTool && (in.tool == "" || !in.Get("tool_input").Exists()):
		return in, errors.New("it needs tool_name and tool_input")
	}
	return in, nil
}

// claudeTranscript finds a subagent's file, since its events name that of the main agent.
func claudeTranscript(in input) string {
	name := "agent-" + in.subagent + ".jsonl"
	if in.subagent == "" || in.transcript == "" || filepath.Base(in.transcript) == name {
		return in.transcript
	}
	folder := claudecode.SubagentFolder(in.transcript)
	if inWorkflow, _ := filepath.Glob(filepath.Join(folder, "workflows", "*", name)); len(inWorkflow) > 0 {
		return inWorkflow[0]
	}
	return filepath.Join(folder, name)
}

// codexCall undoes what Codex does to a call for its hooks. It reports every shell as Bash, and of a command or a
// patch only the text, so the folder that a command runs in is known from the transcript alone.
func codexCall(reported, logged agent.Call) agent.Call {
	text, ok := reported.Arguments.Get("command")
	isText := func(f agent.Field) bool { return f.Value.Text == text.Text }
	switch {
	case !ok || strings.HasPrefix(reported.Name, "mcp__"):
		return reported
	case text.Type == agent.String && slices.ContainsFunc(logged.Arguments, isText):
		return logged
	case reported.Name == "Bash":
		return agent.Call{ID: reported.ID, Name: "exec_command", Arguments: renamed(reported.Arguments, "cmd")}
	case reported.Name == "apply_patch":
		return agent.Call{ID: reported.ID, Name: reported.Name, Arguments: renamed(reported.Arguments, "input")}
	default:
		return reported
	}
}

func renamed(arguments agent.Fields, command string) agent.Fields {
	arguments[slices.IndexFunc(arguments, func(f agent.Field) bool { return f.Name == "command" })].Name = command
	return arguments
}
