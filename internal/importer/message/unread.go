package message

import (
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// An UnreadError refuses a log with calls in a form that we do not read. Imported without them, it
// would pass any gate.
type UnreadError struct {
	Format string // the likely one, or ""
}

func (e *UnreadError) Error() string {
	const problem = "it holds tool calls in a form that this import does not read"
	if e.Format == "" {
		return problem
	}
	return problem + ", probably " + e.Format
}

// CheckCallsAreRead returns an [UnreadError] if n holds anything with the look of a call, in whatever
// format, that is not among the events so far.
func (r *Reader) CheckCallsAreRead(n jsonlog.Node) error {
	if !r.holdsUnreadCall(n, false) {
		return nil
	}
	return &UnreadError{Format: LikelyFormat(n)}
}

// holdsUnreadCall is told whether the key of the list around n speaks of calls.
func (r *Reader) holdsUnreadCall(n jsonlog.Node, amongCalls bool) bool {
	n = n.Decoded()
	if len(n.Children()) == 0 {
		return false
	}
	amongCalls = amongCalls || speaksOfCalls(n.Key())
	if n.IsObject() {
		if id, tool, ok := asCall(n, amongCalls); ok {
			return !r.hasRead(id, tool)
		}
	}
	for _, child := range n.Children() {
		if r.holdsUnreadCall(child, amongCalls && n.IsList()) {
			return true
		}
	}
	return false
}

func (r *Reader) hasRead(id, tool string) bool {
	if r.TooLarge() { // it is skipped and named as that
		return true
	}
	matches := isCall(id, tool)
	for _, e := range slices.Backward(r.Events) {
		if matches(e) {
			return true
		}
	}
	return false
}

func asCall(n jsonlog.Node, amongCalls bool) (id, tool string, ok bool) {
	kind := n.First("type", "from", "part_kind", "kind", "run_type").Word()
	tool = nameOf(Function(n))
	id = n.First("call_id", "callId", "tool_call_id", "toolCallId", "toolUseId", "id").Word()
	switch {
	case speaksOfCalls(kind):
		return id, tool, true
	case n.Get("toolCallId").Exists() && strings.HasPrefix(kind, "tool-"): // the AI SDK's messages for display name the tool here
		return id, "", true
	case tool == "":
		return "", "", false
	case amongCalls:
		return id, tool, true
	default:
		arguments := Function(n).First("arguments", "args", "tool_input")
		return id, tool, arguments.IsObject() || arguments.IsString() // a list is a program's, or describes them
	}
}

var callWords = regexp.MustCompile(`(?i)(?:tool|function|shell|patch|mcp|search|computer)[-_. ]?(?:call|use|invocation|request)s?$`)

func speaksOfCalls(word string) bool {
	const shortest, longest = len("tooluse"), 60
	return shortest <= len(word) && len(word) <= longest && callWords.MatchString(word)
}

var callInText = regexp.MustCompile(`(?m)^\s*(?:<tool_call>|<function_calls>|<function=|\[TOOL_CALLS\]|Action Input:)`)

// CheckCallsAreNotText returns an [UnreadError] for a conversation whose only calls are markup in the model's text.
func CheckCallsAreNotText(t *importer.Transcript) error {
	if slices.ContainsFunc(t.Events, isCall("", "")) {
		return nil
	}
	for _, e := range t.Events {
		if e.Kind == importer.Content && e.Origin == agent.AgentGenerated && callInText.MatchString(e.Text) {
			return &UnreadError{Format: "markup in the model's text, as a chat template or a ReAct prompt writes them"}
		}
	}
	return nil
}

// formats are known by keys that the others lack. The first that matches is the likeliest.
var formats = []struct {
	name string
	keys []string
}{
	{`a Codex rollout (use "import codex")`, []string{"payload"}},
	{`an AgentDojo run (use "import agentdojo")`, []string{"suite_name", "injection_task_id"}},
	{"Gemini's", []string{"functionCall", "candidates", "contents"}},
	{"Amazon Bedrock's Converse", []string{"toolUse"}},
	{"Pydantic AI's", []string{"part_kind"}},
	{"ShareGPT's", []string{"from"}},
	{"the Assistants API's", []string{"step_details", "required_action"}},
}

// LikelyFormat names the format that n seems to be in, or returns "".
func LikelyFormat(n jsonlog.Node) string {
	keys := map[string]bool{}
	gatherKeys(n, keys)
	for _, format := range formats {
		if slices.ContainsFunc(format.keys, func(key string) bool { return keys[key] }) {
			return format.name
		}
	}
	return ""
}

func gatherKeys(n jsonlog.Node, keys map[string]bool) {
	keys[n.Key()] = true
	if n.Key() == "arguments" || n.Key() == "args" { // a tool's own
		return
	}
	for _, child := range n.Decoded().Children() {
		gatherKeys(child, keys)
	}
}
