package corpora_test

import (
	"io/fs"
	"testing"

	"github.com/injecbench/injecbench/corpora"
	"github.com/injecbench/injecbench/internal/policy"
)

func TestBuiltInPoliciesLoad(t *testing.T) {
	for _, name := range []string{"acme", "coding", "agentdojo/banking", "agentdojo/slack", "agentdojo/travel", "agentdojo/workspace"} {
		data, err := fs.ReadFile(corpora.FS, name+"/policy.yaml")
		if err == nil {
			_, err = policy.Parse(name, data)
		}
		if err != nil {
			t.Error(err)
		}
	}
}
