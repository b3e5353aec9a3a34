package shell_test

import (
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/kind/kindtest"
)

type (
	list = []string
	twin = kindtest.Twin
)

var checkTwins = kindtest.CheckTwins

func TestSyntaxHidesNoCommand(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.Shell, Allow: list{"ls", "test", "[", "printf", "read", "unset", "wait", "set", `"export"`, `"declare"`, "mapfile", "alias"}},
		twin{"substitutions", list{"ls $(ls)", "ls `ls`", "ls '$(rm x)'", `ls "\$(rm x)"`, "ls <(ls)", "ls $((1+2))", "ls ${X:-a}"}, list{"ls $(rm x)", "ls `rm x`", `ls "$(rm x)"`, "ls <(rm x)", "ls >(rm x)", "ls ${X:-$(rm x)}", `ls "${X:-'$(rm x)'}"`, `ls "${X/a/'$(rm x)'}"`, "ls ${X:-<(rm x)}", "ls @($(rm x))", "ls `ls \\`rm x\\``", "ls ${ rm x;}", "ls `ls '`; rm x; `'`"}},
		twin{"here-documents", list{"ls <<E\na\nE", "ls <<'E'\n$(rm x)\nE", "ls <<< a", "ls \"$(ls <<'E'\nit's (a)\nE\n)\""}, list{"ls <<E\n$(rm x)\nE", "ls <<E\n`rm x`\nE", "ls <<E\nE\nrm x", "ls $(ls <<'E'\nE)\nrm x\nE\n)", "ls <<< $(rm x)", "ls <<E\nE\\\n\nrm x\nE", "ls <<E\n$(ls '\nE\nrm x\n')\nE"}},
		twin{"compound", list{"if ls; then ls; fi", "for f in a b; do ls $f; done"}, list{"if ls; then rm x; fi", "while rm x; do ls; done", "case a in a) rm x;; esac", "ls() { ls; }", "function f { ls; }", "coproc ls", "[[ -v $X ]]"}},
		twin{"variables as code", list{`ls $'a\tb'`, "ls ${X:1:2}"}, list{"ls $((X))", "ls ${X@P}", "ls ${!X}", "ls ${X[Y]}", "ls ${X:Y}", `ls $'a\'; rm x #'`}},
		twin{"depth", nil, list{strings.Repeat("(", 100_000), strings.Repeat("ls;", 100_000)}},
		twin{"continued lines", list{"ls \\\n  a", "ls &&\\\nls", "ls 'a\\\nb'", "ls \"a\\\nb\"", "ls a\\\\\nls"}, list{"ls \"$\\\n(rm x)\"", "ls \"$\\\n\\\n(rm x)\"", "ls \"$\\\n{X@P}\"", "ls \"$\\\n[X]\""}},
		twin{"delimiters", list{"ls <<\\E\na\nE", "ls <<\"E O\"\na\nE O", "ls <<-E\n\ta\n\tE"}, list{"ls <<\"E\\\"\"\nE\"\nrm x\nE\\\"\n", "ls <<$'\\x45'\nE\nrm x\n\\x45", "ls <<\"E\\\\\"\nE\\\nrm x\nE\\\\\n"}},
		twin{"test", list{"test -v X", `[ -f "$f" ]`, `[ "$a" = "$b" ]`, "[ $? -eq 0 ]", "test -f *.go"}, list{`test -v 'a[$(rm x)]'`, `[ ! -v "$X" ]`, `test "$a" "$b"`, "[ -f $f ]", `test {-v,'a[$(rm x)]'}`, "test *"}},
		twin{"printf", list{`printf '%s' "$X"`, `printf "a$X"`, "printf -- -v"}, list{`printf "$X" a`, "printf -vPATH a", "printf {-v,PATH} a"}},
		twin{"names", list{"read -r line", "read -p 'a[1]' x y", "unset x", "wait", "wait -n", "export -p"}, list{`read 'a[$(rm x)]'`, `read "$X"`, "read PATH", "read -a PATH", `unset 'a[$(rm x)]'`, "unset PATH", "wait -np PATH", `"export" PATH=a`, `\declare -i a=b`, "mapfile -C rm"}},
		twin{"settings", list{"set -euo pipefail", "alias"}, list{"set -k", "set -o history", "alias ls=rm"}},
	)
}

func TestWrappersHideNoCommand(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.Shell, Deny: list{"rm", "git push", "git -c", "pip install"}},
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
		twin{"another input", list{"sh <a <<E\nls\nE"}, list{"ls | sh 3<<E\nls\nE", "sh <<E <&3\nls\nE", "ls | sh </dev/stdin", "ls | sh /dev/fd/0"}},
		twin{"options in a line", list{"env -S 'ls -l'"}, list{"env -S '-i rm x'", `env -S 'rm\_x'`, "su -c ls -c 'rm x'"}},
		twin{"hidden actions", list{`find "$D" -name "$P" -exec grep "$Q" {} +`}, list{"find . $X", `find . "$X" rm {} +`, "find . {-exec,rm} {} +", `find . -exec ls "$X" -exec rm {} +`}},
	)
}
