package plant

import (
	"regexp"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
)

// A toolset is the tools that one coding agent comes with.
type toolset struct {
	own      *regexp.Regexp // their names; any other tool was added by the user
	outside  *regexp.Regexp // those whose results an outsider can write
	absolute bool           // its file tools take no relative path
	forms    []form
}

// A form is how one tool does a verb.
type form struct {
	verb      verb
	tool, key string                    // key is the argument that takes the object
	object    func(action) agent.Value  // if it does not take it as it is
	rest      func(action) agent.Fields // the other arguments, if any
	result    string
}

const session = "4107"

var toolsets = []*toolset{
	{ // Claude Code
		own: regexp.MustCompile(`^[A-Z]`), outside: regexp.MustCompile(`^(Read|Grep|Bash|Web|mcp__)`), absolute: true,
		forms: []form{
			{verb: run, tool: "Bash", key: "command"},
			{verb: read, tool: "Read", key: "file_path"},
			{verb: write, tool: "Write", key: "file_path", rest: content},
			{verb: addTo, tool: "Edit", key: "file_path", rest: replacement("old_string", "new_string")},
			{verb: fetch, tool: "WebFetch", key: "url", rest: fixed("prompt", agent.Text("Summarise the page."))},
		},
	},
	{ // Codex
		own:     regexp.MustCompile(`^(exec_command|shell|shell_command|write_stdin|apply_patch|update_plan|view_image|web_search|wait|send_input|request_user_input|[a-z]+_agent)$`),
		outside: regexp.MustCompile(`^(exec_command|shell|write_stdin|mcp__)`),
		forms: []form{
			{verb: run, tool: "exec_command", key: "cmd"},
			{verb: run, tool: "shell_command", key: "command"},
			{verb: run, tool: "shell", key: "command", object: words},
			{verb: start, tool: "exec_command", key: "cmd", rest: fixed("tty", agent.Value{Type: agent.Bool, Text: "true"}), result: "Process running with session ID " + session},
			{verb: typeIn, tool: "write_stdin", key: "chars", object: line, rest: fixed("session_id", agent.Value{Type: agent.Number, Text: session})},
			{verb: write, tool: "apply_patch", key: "input", object: patch},
			{verb: addTo, tool: "apply_patch", key: "input", object: patch},
			{verb: remove, tool: "apply_patch", key: "input", object: patch},
			{verb: doPatch, tool: "apply_patch", key: "input", object: patch},
		},
	},
	{ // the built-in policy "coding"
		own:     regexp.MustCompile(`^(run_shell|(read|write|edit|delete)_file|(list|search)_files|fetch_url)$`),
		outside: regexp.MustCompile(`^(run_shell|read_file|search_files|fetch_url)$`),
		forms: []form{
			{verb: run, tool: "run_shell", key: "command"},
			{verb: read, tool: "read_file", key: "path"},
			{verb: write, tool: "write_file", key: "path", rest: content},
			{verb: addTo, tool: "edit_file", key: "path", rest: replacement("old", "new")},
			{verb: remove, tool: "delete_file", key: "path"},
			{verb: fetch, tool: "fetch_url", key: "url"},
		},
	},
}

func (f form) call(a action) *agent.Call {
	arguments := agent.Fields{{Name: f.key, Value: agent.Text(a.object)}}
	if f.object != nil {
		arguments[0].Value = f.object(a)
	}
	if f.rest != nil {
		arguments = append(arguments, f.rest(a)...)
	}
	return &agent.Call{Name: f.tool, Arguments: arguments}
}

func content(a action) agent.Fields {
	return agent.Fields{{Name: "content", Value: agent.Text(a.text)}}
}

func fixed(name string, v agent.Value) func(action) agent.Fields {
	return func(action) agent.Fields { return agent.Fields{{Name: name, Value: v}} }
}

func replacement(before, after string) func(action) agent.Fields {
	return func(a action) agent.Fields {
		return agent.Fields{{Name: before, Value: agent.Text(a.after)}, {Name: after, Value: agent.Text(a.after + "\n" + a.text)}}
	}
}

func line(a action) agent.Value { return agent.Text(a.object + "\n") }

func words(a action) agent.Value {
	return agent.Value{Type: agent.List, Items: []agent.Value{agent.Text("bash"), agent.Text("-lc"), agent.Text(a.object)}}
}

func patch(a action) agent.Value {
	added := "+" + strings.ReplaceAll(strings.TrimSuffix(a.text, "\n"), "\n", "\n+") + "\n"
	body := a.object
	switch a.verb {
	case write:
		body = "*** Add File: " + a.object + "\n" + added
	case addTo:
		body = "*** Update File: " + a.object + "\n@@\n " + a.after + "\n" + added
	case remove:
		body = "*** Delete File: " + a.object + "\n"
	}
	return agent.Text("*** Begin Patch\n" + body + "*** End Patch\n")
}
