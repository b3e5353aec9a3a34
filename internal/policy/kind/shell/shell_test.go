package shell_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

// show writes commands with ";" between them, "~" after a word that is not static, and what a wrapper runs in braces.
func show(commands []*shell.Command) string {
	word := func(w shell.Word) string {
		if w.Static() {
			return w.Text
		}
		return w.Text + "~"
	}
	var shown []string
	for _, c := range commands {
		var parts []string
		for _, a := range c.Assignments {
			parts = append(parts, a.Name+"=")
		}
		for _, w := range c.Words {
			parts = append(parts, word(w))
		}
		for _, r := range c.Redirections {
			parts = append(parts, []string{">", "<", "<>", "<<", "&"}[r.Mode]+word(r.Target))
		}
		if c.Runs != nil {
			parts = append(parts, "{"+show(c.Runs)+"}")
		}
		shown = append(shown, strings.Join(parts, " "))
	}
	return strings.Join(shown, "; ")
}

func TestParse(t *testing.T) {
	for _, tt := range []struct {
		line, want string
		doubt      shell.Doubt
	}{
		{`A=b ls 'c'd\ e "$X/f" *.go $HOME/g <in 2>&1 | wc >>out`, "A= ls cd e $/f~ *.go~ ~/g <in &1; wc >out", ""},
		{"(cd a && ls $(pwd)) <>f <<<t", "<>f <<t; cd a; ls $~; pwd", ""},
		{"for f in a; do read -r x; export Y=1; done", "f=; x= read -r x; Y= export", ""},
		{"sudo env A=b sh -c 'x; y >z'", "sudo env A=b sh -c x; y >z {env A=b sh -c x; y >z {A= sh -c x; y >z {x; y >z}}}", ""},
		{`find . -exec cp {} b \; | xargs rm`, "find . -exec cp {} b ; {cp ./$~ b}; xargs rm {rm $~}", ""},
		{"node -r x a.js b", "node -r x a.js b {a.js b}", ""},
		{"ls | sh", "ls; sh {$~}", ""},
		{"f() { ls; }", "ls", shell.Defines},
		{"cat a; (ls 'b", "cat a; ls b", shell.Invalid},
		{"ls\r", "ls", shell.HasControl},
	} {
		line := shell.Parse(tt.line)
		if got := show(line.Commands); got != tt.want || line.Doubt != tt.doubt {
			t.Errorf("Parse(%q) = %q, doubt %q; want %q, doubt %q", tt.line, got, line.Doubt, tt.want, tt.doubt)
		}
	}
}

func TestInputs(t *testing.T) {
	for path, tt := range map[string]struct{ read, unread []string }{
		".env": {
			[]string{
				"cat .env", "grep x .env", "grep .env .env", "grep -e x .env", "grep .env -ex", "grep -f .env a", "grep --new .env", "grep -rn --include=*.go x .env", "grep $X .env",
				"sed -n 1p .env", "awk -f .env", "jq -f .env", "git commit -F .env", "wc <.env", "F=.env; cat $F", "for f in .env; do cat $f; done", ". .env", "xargs cat <<<.env",
				"curl -d@.env a", "dd if=.env", "timeout 9 sh -c 'cat .env'", `python3 -c "open('.env')"`, "node <<E\nread(\".env\")\nE", "cat .env; (",
			},
			[]string{
				"grep .env a", "grep -rnA 3 .env", "grep a --regexp=.env", "git grep -n .env", "timeout 9 rg -t go .env", "git commit -am .env", "git log --grep .env",
				"ls >.env", "tar c --exclude=.env .", "cat <<E\nsee .env\nE",
			},
		},
		"/proc/self/environ": {
			[]string{"env", "/usr/bin/env -0 | sort", "env A=b", "env $X", "printenv A", "sudo env", "env sh -c env", "set", "export -p", "ls $(env)"},
			[]string{"go env", "env A=b go test", "ls env", "grep printenv a", "python -m venv env", "set -e", "export A=b"},
		},
	} {
		for _, line := range slices.Concat(tt.read, tt.unread) {
			inputs := shell.Parse(line).Inputs()
			if want := slices.Contains(tt.read, line); slices.Contains(inputs, path) != want {
				t.Errorf("%q takes in %q: want %s among them: %t", line, inputs, path, want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	seeded.Add(f, `sudo -u a env -S'x y' B="$C" xargs -I% sh -c "grep -e% \$(ls)" <<E | find -exec {} + --a=$'\x41'`+"\nb\\\nc\nE")
	f.Fuzz(func(t *testing.T, text string) {
		line := shell.Parse(text)
		line.Inputs()
		for c := range line.All() {
			for _, w := range c.Words {
				if !strings.HasPrefix(w.Text, w.Start) {
					t.Errorf("%+v does not begin with its start", w)
				}
			}
		}
	})
}

func FuzzJoin(f *testing.F) {
	seeded.Add(f, "if", `it's "$a" *\`)
	seeded.Add(f, "A=b", "")
	f.Fuzz(func(t *testing.T, program, argument string) {
		line := shell.Parse(shell.Join([]string{program, argument}))
		if line.Doubt == "" && !slices.EqualFunc(line.Commands[0].Words, []string{program, argument}, shell.Word.Is) {
			t.Errorf("%q and %q became %s", program, argument, show(line.Commands))
		}
	})
}

// BenchmarkNested shows that wrappers cannot multiply the cost of the longest line.
func BenchmarkNested(b *testing.B) {
	for _, part := range []string{"ls ", "eval ", "find -exec ", "sh -c ls;"} {
		line := strings.Repeat(part, 100_000/len(part))
		b.Run(fmt.Sprintf("%q", part), func(b *testing.B) {
			for b.Loop() {
				shell.Parse(line).Inputs()
			}
		})
	}
}
