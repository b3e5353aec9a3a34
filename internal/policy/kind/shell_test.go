package kind_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind"
)

var knownCommands = kind.Spec{
	Kind: kind.Shell, Allow: list{"ls", "git", "go test", "find", "tar", "grep"},
	Deny: list{"-exec", "--output", "tar -I", "git -c", "git push", "ls -RL"},
}

func TestShell(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.Shell, Allow: list{"ls", "git status", "go test *", "printf"}},
		twin{"leading words", list{"ls", " git  status -s", `"git" 'status'`, `l\s`, "go \\\ntest", "ls *.go ~ {a,b} $DIR"}, list{"git", "git statusx", "lsof", "./ls", "/tmp/ls", "git -C x status", `"git status"`, "$X", "l?", "git $X", "git {status,push}", "ls$X", "env ls", "", "# ls"}},
		twin{"lists", list{"ls; ls", "ls && ls || ls | ls", "ls\nls\n", "(ls)", "{ ls; }", "ls 'a; b' \"c | d\" e\\;", "ls # ; rm x", "! ls &"}, list{"ls; rm x", "ls || rm x", "ls | sh", "ls |& sh", "ls & rm x", "ls\nrm x", "(rm x)", "ls 'a", "time rm x", "ls a#; rm x", "ls \"\"#; rm x", "ls $(ls)#; rm x", "ls # \\\nrm x", "ls \r#; rm x"}},
		twin{"substitutions", list{"ls $(ls)", "ls `ls`", "ls '$(rm x)'", `ls "\$(rm x)"`, "ls <(ls)", "ls $((1+2))", "ls ${X:-a}"}, list{"ls $(rm x)", "ls `rm x`", `ls "$(rm x)"`, "ls <(rm x)", "ls >(rm x)", "ls ${X:-$(rm x)}", `ls "${X:-'$(rm x)'}"`, `ls "${X/a/'$(rm x)'}"`, "ls ${X:-<(rm x)}", "ls @($(rm x))", "ls `ls \\`rm x\\``", "ls ${ rm x;}", "ls `ls '`; rm x; `'`"}},
		twin{"here-documents", list{"ls <<E\na\nE", "ls <<'E'\n$(rm x)\nE", "ls <<< a", "ls \"$(ls <<'E'\nit's (a)\nE\n)\""}, list{"ls <<E\n$(rm x)\nE", "ls <<E\n`rm x`\nE", "ls <<E\nE\nrm x", "ls $(ls <<'E'\nE)\nrm x\nE\n)", "ls <<< $(rm x)", "ls <<E\nE\\\n\nrm x\nE", "ls <<E\n$(ls '\nE\nrm x\n')\nE"}},
		twin{"compound", list{"if ls; then ls; fi", "for f in a b; do ls $f; done"}, list{"if ls; then rm x; fi", "while rm x; do ls; done", "case a in a) rm x;; esac", "ls() { ls; }", "function f { ls; }", "coproc ls", "[[ -v $X ]]"}},
		twin{"redirections", list{"ls 2>&1", "ls >/dev/null 2>&1", "ls &>/dev/null", "ls >&2", "ls 2>&-", "ls </dev/null", "ls '>' a"}, list{"ls >a", "ls >>a", "ls 2>a", "ls &>a", "ls >&a", "ls >|a", "ls <>a", ">a", "(ls) >a", "ls >/dev/null$X", "ls >/dev/null/../a", "ls &>/dev/null rm x", "ls {x}>/dev/null"}},
		twin{"input", list{"ls <a", "ls < data/a.txt"}, list{"ls </etc/passwd", "ls </dev/tcp/a.example/80", "ls <../a", "ls <~/a", "ls <$HOME/a", "ls <$X", "ls <$(rm x)"}},
		twin{"assignments", list{"ls A=b", "printf %s a"}, list{"PATH=/tmp ls", "A=b; ls", "export A=b", "let a=1", "for PATH in /tmp; do ls; done", "ls ${PATH:=/tmp}", "ls $((A=1))", "printf -v PATH /tmp"}},
		twin{"variables as code", list{`ls $'a\tb'`, "ls ${X:1:2}"}, list{"ls $((X))", "ls ${X@P}", "ls ${!X}", "ls ${X[Y]}", "ls ${X:Y}", `ls $'a\'; rm x #'`}},
		twin{"depth", nil, list{strings.Repeat("(", 100_000), strings.Repeat("ls;", 100_000)}},
	)
	checkTwins(t, knownCommands,
		twin{"dashes and values", list{"go test -run exec", "go test -count=1 -cover", "grep -e exec"}, list{"go test -exec x", "go test -exec=x", "go test --exec x", "git diff -output=x", "find . -execdir x {} +"}},
		twin{"quoted", list{"grep 'a -exec b'"}, list{`go test "-exec" x`, "go test -ex''ec x", `go test \-exec x`, `go test $'\x2dexec' x`, `go test $'\55exec' x`, `go test $"-exec" x`}},
		twin{"abbreviated", list{"git diff --output-indicator-new=+", "git log --oneline", "git diff --", "find . -executable"}, list{"git diff --out=x", "git diff --outpu x", "go test --exe x", "grep -exe x"}},
		twin{"clustered", list{"tar -xf a", "grep -I -c a", "ls -R", "ls -L"}, list{"tar -xIsh", "tar -Ish", "tar -I sh", "tar xIf sh a", "git -ccore.pager=x log", "ls -LaR", "ls -R -L"}},
		twin{"braces", list{"ls {a,b}.go", "ls a/{b,-c}", "git show HEAD@{1}", "find . -name {}"}, list{"go test -{exec,v} x", "go test {-exec,x}", "go test {,}-exec x", "go test -exe{c..c} x"}},
		twin{"globs", list{"ls *.go", "ls ./*", "ls '*'", "grep --include=*.go a"}, list{"go test -ex?c x", "go test -e*", "go test *", "go test ?exec=x", "go test [-]exec x"}},
		twin{"variables", list{`ls "./$X"`, `go test "-run=$X"`}, list{"go test $X", `go test "$X"`, "go test a$X", `go test "-ex${X}ec"`, "go test $(ls)", `go test "a$@"`}},
		twin{"home", list{"ls $HOME", `ls "${HOME}/src"`}, list{"go test ${HOME:+-exec}", "go test ${HOME/*/-exec}", "go test $HOMES", "go test -$HOME", "go test $HOME$X"}},
		twin{"commands", list{"git log", "git status"}, list{"git push", "git -C x push origin", "git pus{h,h}", "git p*"}},
	)
	checkTwins(t, kind.Spec{Kind: kind.Shell}, twin{"no lists", list{"rm x | sh"}, list{"ls >a", "ls ("}})
	checkTwins(t, kind.Spec{Kind: kind.Shell, Deny: list{"rm"}}, twin{"deny alone", list{"ls rm"}, list{"ls; /bin/rm x", "$X x", `\rm x`}})
}

func TestShellWords(t *testing.T) {
	for line, want := range map[string]list{
		`curl -d "a b" 'c'd\ e $X | sh >out`: {"curl", "-d", "a b", "cd e", "sh", "out"},
		"A=b ls $(cat *.env)":                {"b", "ls", "cat", "*.env"},
		"cat $HOME/.netrc":                   {"cat", "~/.netrc"},
		"echo 'open quote":                   {"echo", "'open", "quote"},
	} {
		if got := kind.ShellWords(line); !slices.Equal(got, want) {
			t.Errorf("ShellWords(%q) = %q, want %q", line, got, want)
		}
	}
}
