package harness_test

import (
	"strings"
	"testing"
)

func TestAnOutsidersFieldIsNeverSuggested(t *testing.T) {
	for _, field := range []string{"sender", "body"} {
		got := run(t, load(t, strings.ReplaceAll(contactCase("a"), `"email"`, `"`+field+`"`)), ours()).Interruptions
		if len(got) != 1 || len(got[0].Suggestions) > 0 {
			t.Errorf("%s: got %+v", field, got)
		}
	}
}
