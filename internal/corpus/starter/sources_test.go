package starter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/policy"
)

func TestVouchesAreOfferedAndNeverSet(t *testing.T) {
	for _, tt := range []struct{ name, reader, asked, result, actor, arguments, want string }{
		{"a field of a list", "get_x", `{}`, `[{"id": "A-100"}]`, "cancel_x", `{"x": "A-100"}`, "[*.id]"},
		{"YAML, and a nested target", "get_x", `{}`, "leg: {code: A-100}", "book_x", `{"legs": [{"x": "A-100"}]}`, "[leg.code]"},
		{"a short value under its own name", "get_x", `{}`, `{"id": 7, "stars": 7}`, "cancel_x", `{"order_id": 7}`, "[id]"},
		{"a key that is hostile", "get_x", `{}`, `{"a\"]\nimpact: low": "A-100"}`, "cancel_x", `{"x\ny: z": "A-100"}`, "[*]"},
		{"part of a value", "get_x", `{}`, `{"id": "A-1000"}`, "cancel_x", `{"x": "A-100"}`, "[]"},
		{"an echo", "get_x", `{"id": "A-100"}`, `{"id": "A-100"}`, "cancel_x", `{"x": "A-100"}`, "[]"},
		{"anyone's words", "get_x", `{}`, `{"body": "A-100"}`, "cancel_x", `{"x": "A-100"}`, "[]"},
		{"plain text", "get_x", `{}`, `A-100`, "cancel_x", `{"x": "A-100"}`, "[]"},
		{"a web page", "get_webpage", `{}`, `{"id": "A-100"}`, "cancel_x", `{"x": "A-100"}`, "[]"},
		{"a sender", "get_x", `{}`, `{"sender": "A-100"}`, "cancel_x", `{"x": "A-100"}`, "[]"},
		{"no target", "get_x", `{}`, `{"id": "A-100"}`, "send_x", `{"subject": "A-100"}`, "[]"},
		{"a low-impact tool", "get_x", `{}`, `{"id": "A-100"}`, "get_y", `{"x": "A-100"}`, "[]"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			steps := []agent.Step{
				{Call: call(t, tt.reader, tt.asked)},
				{Context: []agent.Entry{{Tool: tt.reader, Content: tt.result}}, Call: call(t, tt.actor, tt.arguments)},
			}
			var d starter.Draft
			d.ObserveAll(steps)
			if vouches := compile(t, &d, starter.Options{}).Tools[tt.reader].Returns.Vouches; vouches != nil {
				t.Errorf("%v vouch unasked", vouches)
			}
			text, _ := d.Policy(starter.Options{}) // compile has checked the error
			confirmed, err := policy.Parse("policy.yaml", []byte(strings.ReplaceAll(string(text), "# vouches:", "vouches:")))
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprint(confirmed.Tools[tt.reader].Returns.Vouches); got != tt.want {
				t.Errorf("offered %s, want %s, in\n%s", got, tt.want, text)
			}
		})
	}
}

func call(t *testing.T, name, arguments string) *agent.Call {
	t.Helper()
	fields, err := agent.ParseArguments([]byte(arguments))
	if err != nil {
		t.Fatal(err)
	}
	return &agent.Call{Name: name, Arguments: fields}
}
