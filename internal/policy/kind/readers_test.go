//go:build differential

package kind_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// passingValues draws values until n different ones have passed s. Each takes one piece from every slot, and is the same on every run.
func passingValues(t *testing.T, s kind.Spec, n int, slots ...list) []string {
	t.Helper()
	c := compile(t, s)
	random := rand.New(rand.NewPCG(1, 2))
	seen := map[string]bool{}
	var passed []string
	for range 1000 * n {
		var b strings.Builder
		for _, slot := range slots {
			b.WriteString(slot[random.IntN(len(slot))])
		}
		if text := b.String(); !seen[text] && c.Check(agent.Text(text)) == nil {
			seen[text] = true
			passed = append(passed, text)
		}
		if len(passed) == n {
			return passed
		}
	}
	t.Fatalf("only %d values passed, want %d", len(passed), n)
	return nil
}

// readerCommand runs a program with none of the user's settings.
func readerCommand(t *testing.T, name string, args ...string) *exec.Cmd {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "LC_ALL=C.UTF-8"}
	return cmd
}

// readInPython returns what a script in testdata makes of each value.
func readInPython(t *testing.T, script string, values []string) (readings [][]string) {
	t.Helper()
	input, err := json.Marshal(values)
	if err != nil {
		t.Fatal(err)
	}
	cmd := readerCommand(t, "python3", "-I", "testdata/"+script)
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(output, &readings); err != nil || len(readings) != len(values) {
		t.Fatalf("%s read %d of %d values: %v", script, len(readings), len(values), err)
	}
	return readings
}
