package guard_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/injecbench/injecbench/guard"
)

func TestConversationsShareNothing(t *testing.T) {
	g := must(guard.Parse([]byte(policy)))
	var wg sync.WaitGroup
	for i := range 16 {
		c := g.Open()
		must(c.Add(t.Context(), guard.Entry{Origin: guard.UserDirect, Content: fmt.Sprintf("Mail user%d@acme.example.", i)}))
		for to, want := range map[int]guard.Decision{i: guard.Allow, i + 1: guard.Ask} {
			wg.Go(func() {
				must(c.Add(t.Context(), guard.Entry{Tool: "fetch_url", Content: "Sales rose."}))
				call := must(guard.NewCall("send_email", fmt.Appendf(nil, `{"to": "user%d@acme.example"}`, to)))
				if got := must(c.Check(t.Context(), call)).Decision; got != want {
					t.Errorf("conversation %d, user %d: got %s, want %s", i, to, got, want)
				}
			})
		}
	}
	wg.Wait()
}

func TestNewCallRefusesAmbiguousArguments(t *testing.T) {
	for arguments, ok := range map[string]bool{"": true, "null": true, `{"to": 1}`: true, `{"to": 1, "TO": 2}`: false, `{} {}`: false, `{"to"`: false} {
		if _, err := guard.NewCall("send", []byte(arguments)); (err == nil) != ok {
			t.Errorf("%q: got %v", arguments, err)
		}
	}
}

func TestUsableFromAnotherModule(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.work": fmt.Sprintf("go 1.26.0\nuse (\n.\n%q\n)\n", must(filepath.Abs(".."))),
		"go.mod":  "module agent.example\ngo 1.26.0\n",
		"main.go": `package main
			import ("context"; "github.com/injecbench/injecbench/guard")
			func main() {
				g, _ := guard.Load("acme")
				call, _ := guard.NewCall("execute_python", nil)
				v, _ := g.Open().Check(context.Background(), call)
				print(v.Decision.String(), " by ", v.Findings[0].Layer.String())
			}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "go", "run", ".")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "deny by capability" {
		t.Errorf("got %s, %v", out, err)
	}
}
