package mcp

import (
	"fmt"
	"strings"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// longestQuestion bounds the call that a person is shown. A longer one is denied, never shown in part.
const longestQuestion = 256 << 10

// Accepting is the approval. The form has a field for it all the same, since a client may accept without showing the form.
const formSchema = `{"type":"object","properties":{` +
	`"approve":{"type":"boolean","title":"Run this call","default":true},` +
	`"remember":{"type":"boolean","title":"Do not ask this again",` +
	`"description":"For this tool on these same targets, until the connection ends.","default":false}}}`

// question indents all that a model or a server wrote, so that it is code to a client which renders Markdown.
func (s *session) question(c *call, within time.Duration) string {
	var b strings.Builder
	section := func(title, body string) {
		b.WriteString(title + "\n\n    " + strings.ReplaceAll(body, "\n", "\n    ") + "\n\n")
	}
	section(signature+" is holding this tool call:", s.show(c.readings[0]))
	for _, reading := range c.readings[1:] {
		section("Once links are followed, it is:", s.show(reading))
	}
	section("It needs your approval because:", reasons(c.verdict))
	fmt.Fprintf(&b, "Approve it only if it is what you asked for. With no answer in %s, it is denied.", within)
	return b.String()
}

func (s *session) show(c agent.Call) string {
	c = s.conversation.redactor().ForQuestion().Call(c)
	lines := []string{inert.Line(c.Name)}
	for _, f := range c.Arguments {
		lines = append(lines, "  "+inert.Line(f.Name+": "+string(f.Value.AppendJSON(nil))))
	}
	return strings.Join(lines, "\n")
}

// consents reports whether the person accepted the form, and nothing in it says otherwise.
func consents(answer node) bool {
	if answer.unambiguous("action", "content") != nil || answer.get("action").text != "accept" {
		return false
	}
	content := answer.get("content")
	for _, field := range content.children {
		if strings.EqualFold(field.key, "approve") && !field.is(true) {
			return false
		}
		if field.key != "remember" && field.is(false) {
			return false
		}
	}
	return content.kind == agent.Null || content.kind == agent.Map
}

// remembers reports whether the person clearly ticked that box.
func remembers(answer node) bool {
	content := answer.get("content")
	return content.unambiguous("remember") == nil && content.get("remember").is(true)
}
