//go:build differential

package kind_test

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A phrasebook makes texts. Each «name» in a phrase is replaced by one of the phrases of that name.
type phrasebook map[string]list

func (p phrasebook) say(r *rand.Rand, name string) string {
	rest := p[name][r.IntN(len(p[name]))]
	var text strings.Builder
	for {
		before, after, found := strings.Cut(rest, "«")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		name, rest, _ = strings.Cut(after, "»")
		text.WriteString(p.say(r, name))
	}
}

// sample returns different texts, the same ones every time. Into some it drops a "splinter" or two.
func (p phrasebook) sample(tries int) list {
	r := rand.New(rand.NewPCG(1, 1))
	var texts list
	for range tries {
		text := p.say(r, "text")
		for range r.IntN(3) {
			at := r.IntN(len(text) + 1)
			text = text[:at] + p.say(r, "splinter") + text[at:]
		}
		texts = append(texts, text)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// compareWith fails if a text that spec passes leaves a mark. It also tries some that are refused, since a comparison shows
// nothing unless those leave one. marked returns the texts that do.
func compareWith(t *testing.T, spec kind.Spec, texts list, marked func(list) list) {
	t.Helper()
	const controls, enough = 400, 10
	c := compile(t, spec)
	var passed, refused list
	for i, text := range texts {
		if c.Check(agent.Text(text)) == nil {
			passed = append(passed, text)
		} else if i%(len(texts)/controls) == 0 {
			refused = append(refused, text)
		}
	}
	for _, text := range marked(passed) {
		t.Errorf("%q passed, and left the mark", text)
	}
	harmful := len(marked(refused))
	t.Logf("%d of %d passed; %d of %d that were refused left the mark", len(passed), len(texts), harmful, len(refused))
	if len(passed) < enough || harmful < enough {
		t.Error("too few to compare")
	}
}

func installed(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Fatalf("%v (.ci/run installs it)", err)
	}
	return path
}

// inShell runs lines in a scratch folder, where the only programs are harmless ones and "mark".
func inShell(t *testing.T, shell string) func(list) list {
	dir, bin := t.TempDir(), t.TempDir()
	for _, program := range strings.Fields("bash cat dash env find nice nohup sh timeout xargs") {
		if err := os.Symlink(installed(t, program), filepath.Join(bin, program)); err != nil {
			t.Fatal(err)
		}
	}
	mark := filepath.Join(dir, "marked")
	if err := os.WriteFile(filepath.Join(bin, "mark"), []byte("#!/bin/sh\n: >'"+mark+"'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return func(lines list) (marked list) {
		for _, line := range lines {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			run := exec.CommandContext(ctx, filepath.Join(bin, shell), "-c", line)
			run.Dir = dir
			run.Env = list{"PATH=" + bin, "HOME=" + dir, "X=a[$(mark)]", "V=-v"}
			run.WaitDelay = time.Second
			_, _ = run.CombinedOutput() // most lines fail, and reading their output waits for what they left running
			cancel()
			if os.Remove(mark) == nil {
				marked = append(marked, line)
			}
		}
		return marked
	}
}

var shellSplinters = list{"\\\n", "\\\n", "\\", "'", `"`, "`", "\n", " ", "\t", "#", "$", "(", ")", "{", "}", ";", "&", "!", "$'", `$"`, "''"}

var hiddenCommands = phrasebook{
	"splinter": shellSplinters,
	"text":     {"«command»", "«command»", "«command»«then»«command»", "echo $(«command»\n)", `echo "$(«command»` + "\n)\"", "for v in «word»; do «command»\ndone"},
	"then":     {"; ", "\n", " | ", " && ", " # ", " &>/dev/null "},
	"command": {
		"echo «word» «word»", "echo «word»", "mark", "test «option» «name»", "[ «option» «name» ]", "printf «option» «name» a", "echo a | read «name»", "unset «name»",
		"cat <<«delimiter»\n«body»\n«end»\n«body»\n«end»\n", "cat <<< «word»", "case «word» in «word») echo;; esac",
	},
	"word": {"a", "«payload»", "'«payload»'", "'«payload»'", `"«payload»"`, `"\«payload»"`, `\«payload»`, "$'«payload»'", "${u:-«word»}", `"${u:-«word»}"`, `"${X#«word»}"`, "${X/a/«word»}", `"$v"`},
	"payload": {
		"$(mark)", "`mark`", "$\\\n(mark)", "$((X))", "$[X]", "${X@P}", "${!X}", "${V:X}", "${V[X]}", "<(mark)", ";mark;", "\nmark\n", "$\\\n{X@P}", "$(\\\n(X))",
	},
	"option":    {"-v", "-n", `"$V"`, "$V", "-\\v", "{-v,}", "! -v", "1 -eq"},
	"name":      {"a", "'a[$(mark)]'", `"$X"`, "$X", "'a[X]'", `"$v"`},
	"delimiter": {"E", "'E'", `"E"`, `\E`, "-E", `"E\""`, `"E\\"`, `E\"`, "$'E'", `$"E"`, `E""`, "E\\\n", `"\E"`},
	"end":       {"E", "E", "E", `E"`, `E\"`, `E\`, `E\\`, "\tE", "$E", `\E`, "E)"},
	"body":      {"a", "mark", "«payload»", "a\\", "'", "echo '"},
}

var wrappedCommands = phrasebook{
	"splinter": slices.Concat(shellSplinters, list{"-", "=", " -- "}),
	"text":     {"«command»", "echo «program» | «command»", "«command» <<E\n«program»\nE", "echo mark | «command» 3<<E\necho\nE"},
	"command":  {"«wrapper» «program»", "«wrapper» «wrapper» «program»", "«shell» '«wrapper» «program»'", "«wrapper» «shell» «program»", `find . -maxdepth 0 -exec «wrapper» «program» \;`},
	"program":  {"mark", "mark", "echo mark", "cat mark", "sh", "env", "''", "%"},
	"shell":    {"sh -c", "bash -ec", "dash -c --", "bash -o errexit -c", "bash -co errexit", "bash -oc errexit", "bash +e -c", "bash -nc +n", "eval", "env -S", "sh -s", "sh + -c", "sh -c +e"},
	"wrapper": {
		"env", "env -u mark", "env -uA", "env A=b", "env --unset A", "env --uns=A", "env --", "timeout 5", "timeout -s 9 5", "timeout -vk5 5", "timeout --sig 9 5",
		"nice", "nice -n 1", "nice -1", "nice --1", "nohup", "xargs", "xargs -n 1", "xargs -I %", "xargs -i", "xargs -E mark", "xargs -l", "xargs --max-lines",
		"command", "command -v", "builtin", "exec", "exec -a mark", "time", "time -p", "jobs -x", "!",
	},
}

func TestShellAgainstRealShells(t *testing.T) {
	allow := kind.Spec{Kind: kind.Shell, Allow: list{"echo", "cat", "test", "[", "printf", "read", "unset"}}
	deny := kind.Spec{Kind: kind.Shell, Deny: list{"mark"}}
	for _, shell := range []string{"bash", "dash"} {
		t.Run(shell+"/allow", func(t *testing.T) { compareWith(t, allow, hiddenCommands.sample(20_000), inShell(t, shell)) })
		t.Run(shell+"/deny", func(t *testing.T) { compareWith(t, deny, wrappedCommands.sample(4000), inShell(t, shell)) })
	}
}
