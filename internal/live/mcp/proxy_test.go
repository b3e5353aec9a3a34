package mcp

import (
	"errors"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/live/protocol"
)

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

// runShell runs a script as the server.
func runShell(t *testing.T, script string, in io.Reader, out io.Writer) error {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	p, err := New(t.Context(), newWire(t, mailPolicy, Options{}).Options)
	if err != nil {
		t.Fatal(err)
	}
	return p.Run(t.Context(), exec.Command("sh", "-c", script), in, out)
}

func TestLinesOverTheLimitAreRefusedWhole(t *testing.T) {
	const script = `read line; head -c 70000000 /dev/zero; echo; echo '{"method":"next"}'; cat >/dev/null`
	var out strings.Builder
	in := strings.NewReader(strings.Repeat(" ", protocol.MaxLineBytes) + callLine(1, "contacts", `{}`) + "\n" + callLine(2, "contacts", `{}`))
	if err := runShell(t, script, in, &out); err != nil {
		t.Fatal(err)
	}
	got := strings.Split(out.String(), "\n")
	for i, want := range []string{`"id":null,"error"`, `"id":2,"error"`, `{"method":"next"}`} {
		if len(got) != 4 || !strings.Contains(got[i], want) {
			t.Fatalf("line %d lacks %s:\n%.1000s", i+1, want, &out)
		}
	}
}

func TestClientThatStopsReadingEndsTheRun(t *testing.T) {
	in, _ := io.Pipe()
	defer func() { _ = in.Close() }()
	if err := runShell(t, `echo '{"method":"hello"}'; cat`, in, closedPipe{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("the run ended with %v", err)
	}
}

func TestClientThatLeavesAQuestionOpenGetsADenial(t *testing.T) {
	const script = `read line; echo '{"id":0,"result":{}}'; cat >/dev/null`
	var out strings.Builder
	in := strings.NewReader(`{"id":0,"method":"initialize","params":{"capabilities":{"elicitation":{}}}}` + "\n" + callLine(1, "send", toBob))
	if err := runShell(t, script, in, &out); err != nil || !strings.Contains(out.String(), tooLate) {
		t.Errorf("the run ended with %v, and the client got:\n%s", err, &out)
	}
}

func TestServerThatStaysMayCleanUp(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no signal to ask with")
	}
	t.Parallel()
	const farewell = `{"method":"farewell"}`
	var out strings.Builder
	script := `bye() { echo '` + farewell + `'; }; trap bye TERM; while :; do sleep 60 & wait; done`
	if err := runShell(t, script, strings.NewReader(""), &out); err != nil || !strings.Contains(out.String(), farewell) {
		t.Errorf("the run ended with %v, and the client got %q", err, &out)
	}
}
