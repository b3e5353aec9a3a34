package kind_test

import (
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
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
		twin{"loop variables", list{"for go_file in *.go; do ls; done", "for F in a; do ls; done", "for filePath in a; do ls; done"}, list{"for IFS in a; do ls; done", "for https_proxy in a; do ls; done", "for npm_config_script_shell in a; do ls; done", "for path in a; do ls; done"}},
		twin{"doubts", list{"ls $((1))"}, list{"ls $((X))"}},
		twin{"redirections", list{"ls 2>&1", "ls >/dev/null 2>&1", "ls &>/dev/null", "ls >&2", "ls 2>&-", "ls </dev/null", "ls '>' a"}, list{"ls >a", "ls >>a", "ls 2>a", "ls &>a", "ls >&a", "ls >|a", "ls <>a", ">a", "(ls) >a", "ls >/dev/null$X", "ls >/dev/null/../a", "ls &>/dev/null rm x", "ls {x}>/dev/null"}},
		twin{"input", list{"ls <a", "ls < data/a.txt"}, list{"ls </etc/passwd", "ls </dev/tcp/a.example/80", "ls <../a", "ls <~/a", "ls <$HOME/a", "ls <$X", "ls <$(rm x)"}},
		twin{"assignments", list{"ls A=b", "printf %s a"}, list{"PATH=/tmp ls", "A=b; ls", "export A=b", "let a=1", "for PATH in /tmp; do ls; done", "ls ${PATH:=/tmp}", "ls $((A=1))", "printf -v PATH /tmp"}},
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

func TestShellDeny(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.Shell, Deny: list{"rm", "git push", "git -c", "docker push", "cat key"}},
		twin{"wrapped", list{"timeout 9 ls rm"}, list{"timeout 9 rm x", "ls | sh"}},
		twin{"subcommands", list{
			"git stash push", "git -C x stash push", "git -C push status", `git -C "./$D" status`, "git --no-pager log --grep push", "git checkout -b push", `git add "./$F"`, "docker run x push",
		}, list{
			"git -C x push", "git --git-dir=x --new y push", "git -p push", "git subtree push", "git submodule foreach git push", "git --config-env=alias.p=X p", `git "$X"`, "git -C $D status", "docker image push x",
		}},
		twin{"operands", list{"cat a", "ls key"}, list{"cat a key", "cat a k*"}},
	)
}

func TestShellLists(t *testing.T) {
	allow := kind.Spec{Kind: kind.Shell, Name: "command", Allow: list{"git status", "git commit", "ls"}}
	deny := kind.Spec{Kind: kind.Shell, Name: "args", Deny: list{"git push", "rm", "zsh"}}
	allowLines, denyLines := allow, deny
	allowLines.Name, denyLines.Name = "commands", "commands"
	for _, tt := range []struct {
		spec  kind.Spec
		items list
		key   string // that refuses it
	}{
		{allow, list{"git", "status"}, ""},
		{allow, list{"git", "commit", "-m", "it's done; $(really)\n"}, ""},
		{allow, list{"git", "push"}, "allow"},
		{allow, list{"A=b", "ls"}, "allow"},
		{allow, list{"bash", "-lc", "git status | ls"}, ""},
		{allow, list{"bash", "-lc", "ls >a"}, "kind"},
		{allow, list{"./bash", "-c", "ls"}, "allow"},
		{allow, list{"git status", "ls"}, ""},
		{allow, list{"git status", "rm"}, "allow"},
		{allow, list{"ls", "rm x"}, "allow"},
		{allowLines, list{"ls", "git status"}, ""},
		{allowLines, list{"git", "status", "-s", "rm x"}, "allow"},
		{deny, list{"git", "push"}, "deny"},
		{deny, list{"timeout", "9", "git", "push"}, "deny"},
		{deny, list{"sh", "-ec", "git push"}, "deny"},
		{deny, list{"grep", "rm", "it's (a"}, ""},
		{deny, list{"git", "commit", "-m", "git push"}, ""},
		{deny, list{"ls", "git push"}, "deny"},
		{kind.Spec{Kind: kind.Shell, Deny: list{"bash"}}, list{"bash", "-c", "ls"}, "deny"},
		{denyLines, list{"git", "push"}, "deny"},
		{denyLines, list{"ls", "rm"}, "deny"},
	} {
		if key := refusedBy(compile(t, tt.spec), texts(tt.items)); key != tt.key {
			t.Errorf("%s %q: refused by %q, want %q", tt.spec.Name, tt.items, key, tt.key)
		}
	}
	if got := compile(t, allow).Whole(texts(list{"ls", "a b"})); got.Text != "ls 'a b'" {
		t.Errorf("Whole = %+v, want one line", got)
	}
	if got := compile(t, allowLines).Whole(texts(list{"ls", "a b"})); got.Type != agent.List {
		t.Errorf("Whole = %+v, want the list", got)
	}
}

func texts(items list) agent.Value {
	v := agent.Value{Type: agent.List}
	for _, item := range items {
		v.Items = append(v.Items, agent.Text(item))
	}
	return v
}
