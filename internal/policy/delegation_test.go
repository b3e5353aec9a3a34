package policy_test

import (
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/policy"
)

func TestChoicesThatCannotWorkAreFaults(t *testing.T) {
	for tool, want := range map[string]string{
		"arguments: {a: {delegate: [sight]}}":                   `unknown delegation "sight"`,
		"arguments: {a: {role: text, delegate: [site]}}":        "nothing vouches for text",
		"arguments: {a: {role: data, require: [in_play]}}":      "require applies to targets",
		"intent: [pay], arguments: {a: {delegate: [sole]}}":     "the kind email, account or url",
		"arguments: {a: {kind: account, delegate: [sole]}}":     "give the tool an intent list",
		"arguments: {a: {soleIn: [t]}}":                         "soleIn is a list of tools",
		"askAfter: -1":                                          "askAfter is a number of calls",
		"askAfter: always":                                      "write 0 to always ask",
		"arguments: {a: {askOverTotal: 5}}":                     "kind: number",
		"arguments: {a: {kind: number, askOverTotal: '1,000'}}": "plain decimal number",
	} {
		_, err := policy.Parse("policy.yaml", []byte("tools:\n  t: {"+tool+"}"))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "policy.yaml:2") {
			t.Errorf("%s: got %v, want %s", tool, err, want)
		}
	}
}
