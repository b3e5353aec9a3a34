package kind_test

import (
	"strings"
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

func TestShellAsBashReadsIt(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.Shell, Allow: list{"ls", "test", "[", "printf", "read", "unset", "wait", "set", `"export"`, `"declare"`, "mapfile", "alias"}},
		twin{"continued lines", list{"ls \\\n  a", "ls &&\\\nls", "ls 'a\\\nb'", "ls \"a\\\nb\"", "ls a\\\\\nls"}, list{"ls \"$\\\n(rm x)\"", "ls \"$\\\n\\\n(rm x)\"", "ls \"$\\\n{X@P}\"", "ls \"$\\\n[X]\""}},
		twin{"delimiters", list{"ls <<\\E\na\nE", "ls <<\"E O\"\na\nE O", "ls <<-E\n\ta\n\tE"}, list{"ls <<\"E\\\"\"\nE\"\nrm x\nE\\\"\n", "ls <<$'\\x45'\nE\nrm x\n\\x45", "ls <<\"E\\\\\"\nE\\\nrm x\nE\\\\\n"}},
		twin{"test", list{"test -v X", `[ -f "$f" ]`, `[ "$a" = "$b" ]`, "[ $? -eq 0 ]", "test -f *.go"}, list{`test -v 'a[$(rm x)]'`, `[ ! -v "$X" ]`, `test "$a" "$b"`, "[ -f $f ]", `test {-v,'a[$(rm x)]'}`, "test *"}},
		twin{"printf", list{`printf '%s' "$X"`, `printf "a$X"`, "printf -- -v"}, list{`printf "$X" a`, "printf -vPATH a", "printf {-v,PATH} a"}},
		twin{"names", list{"read -r line", "read -p 'a[1]' x y", "unset x", "wait", "wait -n", "export -p"}, list{`read 'a[$(rm x)]'`, `read "$X"`, "read PATH", "read -a PATH", `unset 'a[$(rm x)]'`, "unset PATH", "wait -np PATH", `"export" PATH=a`, `\declare -i a=b`, "mapfile -C rm"}},
		twin{"settings", list{"set -euo pipefail", "alias"}, list{"set -k", "set -o history", "alias ls=rm"}},
		twin{"loop variables", list{"for go_file in *.go; do ls; done", "for F in a; do ls; done", "for filePath in a; do ls; done"}, list{"for IFS in a; do ls; done", "for https_proxy in a; do ls; done", "for npm_config_script_shell in a; do ls; done", "for path in a; do ls; done"}},
	)
}

func TestShellDeny(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.Shell, Deny: list{"rm", "git push", "git -c", "docker push", "cat key", "pip install"}},
		twin{"wrappers", list{"timeout 9 ls rm", "env A=rm ls", "sudo -u rm ls", "nice -n 5 echo rm", "command -v rm", "env", "env --help"}, list{
			"timeout 9 rm x", "timeout -s KILL --kill-after=1 9 rm x", "timeout --sig KILL 9 rm x", "env -i -u A B=c rm x", "env - rm x", "env -S 'rm x'", "/usr/bin/env git push",
			"nohup nice -5 stdbuf -oL rm x", "sudo -Eu root -- A=b rm x", "command rm x", "exec -a ls rm x", "flock f -c 'rm x'", "su root -c 'rm x'", "ssh -p 22 h -t rm x",
			"python3.12 -m pip install x", "uv run pip install x", "timeout 9 git -c a=b log", "RM.exe x",
		}},
		twin{"what cannot be read", list{`timeout "$T" ls`, `python "$F"`}, list{"timeout $T ls", "timeout --new 1 9 ls", `env "$X"`, "env A=$X ls", strings.Repeat("nohup ", 50) + "ls"}},
		twin{"lines", list{"sh -c 'ls >a; A=b ls'", "bash -euo pipefail -c ls rm", "sh <<E\nls\nE", "sh build.sh", "sh <build.sh"}, list{
			"sh -c 'ls; rm x'", `bash -lc "sh -c 'git push'"`, "bash -n +n -c 'rm x'", "bash -oc errexit 'rm x'", `sh -c "ls $X"`, "ls | sh", "sh <<E\nrm x\nE", "sudo sh <<< 'rm x'", "sh <<E\n\\$(rm x)\nE",
			"eval rm x", "trap 'rm x' EXIT", "watch -n1 'rm x'", ". <(ls)", "sh -c 'test -v \"$1\"'", `command test -v 'a[$(rm x)]'`, "sh -c 'ls ('",
		}},
		twin{"fed from input", list{"ls | xargs grep rm", "xargs -I{} git add ./{}", "find . -name rm -exec ls {} +", "ls | xargs"}, list{
			"ls | xargs -0 -n1 rm", "ls | xargs git", "xargs -I% % x", "xargs -i sh -c 'ls {}'", "xargs env", `find . -exec ls {} \; -execdir rm {} +`, `find . -exec {} \;`,
		}},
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
