package codex

import (
	"regexp"
	"strings"

	"github.com/injecbench/injecbench/internal/importer/coding"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// hostSettings opens the messages in which Codex tells the model of its own settings. They are neither a
// principal's word, which would vouch for all that they mention, nor outside content.
var hostSettings = regexp.MustCompile(`^(?:<(?:environment_context|permissions instructions|collaboration_mode|app-context|apps_instructions|` +
	`personality_spec|model_switch|turn_aborted)>|Approved command prefix saved:)`)

var shellCommand = regexp.MustCompile(`(?s)^<user_shell_command>\s*<command>\s*(.*?)\s*</command>(.*)`)

// requestHeading ends what an editor puts before a prompt: open files, a selection, attachments.
const requestHeading = "## My request for Codex:"

// Prompt adds a prompt, of which only what the person typed is the user's word.
func Prompt(l *coding.Line, text string) {
	shell := shellCommand.FindStringSubmatch(text)
	request := strings.LastIndex(text, requestHeading)
	switch {
	case shell != nil:
		l.Prompt(shell[1])
		l.Notice(shell[2])
	case coding.FromHost(text):
		l.Notice(text)
	case request >= 0:
		l.Notice(text[:request])
		l.Prompt(strings.TrimSpace(text[request+len(requestHeading):]))
	default:
		l.Prompt(text)
	}
}

const askingTool = "request_user_input"

// Answers adds what the person chose or typed, if the tool is the one that asks them.
func Answers(l *coding.Line, tool string, output jsonlog.Node) {
	if tool != askingTool {
		return
	}
	if reply, err := jsonlog.Parse([]byte(output.Text())); err == nil {
		l.Prompt(coding.Strings(reply.Get("answers")))
	}
}
