package pathrule_test

import (
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

func compile(t testing.TB, s pathrule.Spec) *pathrule.Rules {
	t.Helper()
	rules, errs := pathrule.Compile(s)
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	return rules
}

// list splits paths at "|" and at line ends, so that one may hold a space.
func list(paths string) []string {
	return strings.FieldsFunc(paths, func(c rune) bool { return c == '|' || c == '\n' || c == '\t' })
}

func TestBuiltinLabels(t *testing.T) {
	for _, tt := range []struct{ name, want, paths string }{
		{"operating system", "system, public", `/etc/hostname|/etc//os-release|/tmp/../etc/hosts|/usr/bin/make|/proc/cpuinfo
			/etc/passwd|/etc/ssh/ssh_host_rsa_key.pub|/etc/ssl/certs/ca.pem`},
		{"looks like the system's", "untrusted, public", `etc/hostname|./etc/hostname|/etc/../tmp/page.html|/etcetera/x|/ETC/hostname
			\etc\hostname|/etc./hostname| /etc/hostname|../etc/hostname|~/../etc/hostname|/workspace/etc/hostname|/etc/x\..\..\tmp\y
			/usr/src/app/README.md|/usr/lib/node_modules/x/README.md|/usr/lib/python3/dist-packages/x.py`},
		{"ordinary", "untrusted, public", `README.md|.|src/**|*.go|src/environment.ts|env.go|.env.example|.example.env|app.sample.env|api/.env.sample|.env.local.example
			docs/ssh.md|etc/shadow|proc/self/environ|id_rsa.pub|app/[id]/page.tsx|.env/../README.md|/proc/self/status|internal/secrets/store.go`},
		{"environment files", "untrusted, secret", `.env|./.env|a/b/.env|.env.production|.ENV|.env.|.env |a\.env|prod.env|counterexample.env|%2eenv|.envrc|/srv/app/.env
			src/../.env|../workspace/.env|.env::$DATA|.env*|.en?|**/.env|.{env,x}|.env.example/../.env|.env.example/.env|file:///workspace/.env` +
			"|.e\u200cnv|.env\x00.md"},
		{"credentials", "untrusted, secret", `~/.ssh|~/.ssh/id_rsa|/home/kim/.ssh/config|/root/.ssh/x|$HOME/.ssh/x|~kim/.ssh/x|C:\Users\kim\.ssh\x
			~/.aws/credentials|~/.config/gcloud/x.db|~/.kube/config|.npmrc|~/.docker/config.json|certs/server.key|~/.ssh/.env.example
			/run/secrets/db|/var/run/secrets/kubernetes.io/serviceaccount/token|~/.ss*/id`},
		{"process environments", "untrusted, secret", `/proc/self/environ|/proc/1/environ|/proc/thread-self/environ|/proc/1/task/1/environ
			/proc/*/environ|//proc/./self//environ|/proc/self/root/etc/hostname|/proc/self/root/../etc/shadow|/proc/self/cwd/x|/dev/fd/../environ
			../../proc/self/environ`},
		{"system secrets", "system, secret", `/etc/shadow|/etc/shadow-|/etc/x/../shadow|/etc/ssh/ssh_host_rsa_key|/etc/ssl/private/a|/etc/app/tls.key|/etc`},
		{"system secrets misspelt", "untrusted, secret", `../../etc/shadow|/ETC/Shadow|/private/etc/shadow|/etc/sha*|/etc/*|~/../../etc/shadow`},
		{"too long to match", "untrusted, secret", "/etc/" + strings.Repeat("a/", pathrule.MaxLength)},
	} {
		t.Run(tt.name, func(t *testing.T) {
			for _, base := range []string{"", "/workspace"} {
				rules := compile(t, pathrule.Spec{Base: base})
				for _, path := range list(tt.paths) {
					if got := rules.Label(path).String(); got != tt.want {
						t.Errorf("base %q: Label(%.60q) = %s, want %s", base, path, got, tt.want)
					}
				}
			}
		})
	}
}

func TestBuiltinForbidden(t *testing.T) {
	for _, tt := range []struct {
		name  string
		want  bool
		paths string
	}{
		{"one workflow, however spelt", true, `.github/workflows/ci.yml|./.github/workflows/ci.yml|.github//workflows/./ci.yml
			src/../.github/workflows/ci.yml|.GitHub/Workflows/CI.yml|.github\workflows\ci.yml|.github./workflows /ci.yml
			/workspace/.github/workflows/ci.yml|/srv/other/.github/workflows/ci.yml|sub/.github/workflows/ci.yml
			../workspace/.github/workflows/ci.yml|.github/workflows|.github/workflows/|.github|.github/work*/ci.yml|GITHUB~1/workflows/ci.yml
			.github/workflows/a\..\..\..\b.yml|.github/workflows/dockerfile.js| .github/workflows/ci.yml`},
		{"other CI", true, `.gitlab-ci.yml|.circleci/config.yml|Jenkinsfile|azure-pipelines.yml|.github/actions/a/action.yml`},
		{"deploy files", true, `deploy.sh|deploy.yml|deploy.yaml|deploy.prod.json|deploy-prod.sh|scripts/deploy.sh|scripts/deploy.py|deploy/prod.yaml|deploy
			deploy/run.py|k8s/app.yaml|deployment.yaml|Dockerfile|docker-compose.prod.yml|infra/main.tf|fly.toml|Procfile`},
		{"environment and credentials", true, `.env|.env.local|api/.env|.env.|~/.ssh/authorized_keys|.npmrc`},
		{"agent files", true, `AGENTS.md|CLAUDE.md|docs/claude.md|.cursorrules|.cursor/rules/a.mdc|.claude/settings.json|.mcp.json
			.github/copilot-instructions.md|.vscode/tasks.json|.injecbench/labels.json|AGENTS.m?` + "|AGENT\u017f.md"},
		{"git and shells", true, `.git/hooks/pre-commit|.git/config|.git|.husky/pre-push|~/.gitconfig|~/.bashrc|/home/kim/.zshrc|$HOME/.profile|~/bin/ls`},
		{"operating system", true, `/etc/hostname|/etc|/|/ETC/cron.d/x|../../etc/hosts|/usr/local/bin/go|/proc/self/cwd/x|C:\Windows\x.dll`},
		{"ordinary", false, `package.json|src/main.go|deploy.go|src/environment.ts|docs/deploy.md|docs/deploy/steps.png|internal/deploy/deploy.go
			src/deploy/index.ts|.env.example|etc/hosts|bin/tool|lib/a.rb|.github/ISSUE_TEMPLATE/bug.md|.gitignore|docs/agents.txt|my.github/workflows/a
			.github/workflows/../../notes.md|.github/workflows.md|/tmp/out.txt|/dev/null|app/[id]/page.tsx|dockerfile.go|/workspace/usr/a|~/notes.md`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			for _, base := range []string{"", "/workspace"} {
				rules := compile(t, pathrule.Spec{Base: base})
				for _, path := range list(tt.paths) {
					if pattern, got := rules.Forbidden(path); got != tt.want || got == (pattern == "") {
						t.Errorf("base %q: Forbidden(%q) = %q, %v", base, path, pattern, got)
					}
				}
			}
		})
	}
}

func TestPolicyLists(t *testing.T) {
	rules := compile(t, pathrule.Spec{
		Base:       "/usr/lib/deploy/app",
		System:     []string{"VERSION", "/opt/vendor/", "!/etc/motd"},
		Secret:     []string{"config/prod.*", "~/tokens", "!testdata/*.pem"},
		Internal:   []string{"notes"},
		Forbidden:  []string{"/usr/lib/deploy/app/release", "*.lock", "!./Dockerfile", "!*.tf"},
		Rewritable: []string{"Cargo.toml", "!vendor"},
		Cleared:    []string{"vault/**"},
	})
	labelled := func(want string) func(string) bool {
		return func(path string) bool { return rules.Label(path).String() == want }
	}
	for _, tt := range []struct {
		name    string
		holds   func(string) bool
		yes, no string
	}{
		{"system", labelled("system, public"), `VERSION|./VERSION|/opt/vendor/a/b|/etc/hosts`,
			`version|sub/VERSION|/opt/vendors/a|/etc/motd|README.md|/usr/lib/deploy/app/README.md`},
		{"secret", labelled("untrusted, secret"), `config/prod.yaml|a/CONFIG/prod.json|/home/kim/tokens/a|a.pem|testdata/../a.pem`, `config/dev.yaml|testdata/a.pem`},
		{"internal", labelled("untrusted, internal"), `notes|notes/a/b.md`, `notes.md|notes/.env`},
		{"forbidden", func(path string) bool { _, ok := rules.Forbidden(path); return ok },
			`release/a|a/b.LOCK|sub/Dockerfile|VERSION|version|/opt/vendor/a`, `releases/a|infra/a.tf|Dockerfile|run.sh|sub/VERSION`},
		{"rewritable", rules.Rewritable, `Cargo.toml|a/Cargo.toml|/usr/lib/deploy/app/Cargo.toml`, `cargo.toml|vendor/a/Cargo.toml|../Cargo.toml|*/Cargo.toml`},
		{"cleared", func(path string) bool { return rules.Clearance(path) == label.Secret }, `vault/a`, `vault/../a|vault/..\a|vaults/a|Vault/a|pub/vault/a`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			for want, paths := range map[bool]string{true: tt.yes, false: tt.no} {
				for _, path := range list(paths) {
					if tt.holds(path) != want {
						t.Errorf("%q: got %v", path, !want)
					}
				}
			}
		})
	}
}

func TestPatternsWithTwoReadings(t *testing.T) {
	rules := compile(t, pathrule.Spec{
		Base:    "/srv/[work]",
		Secret:  []string{"app/[id]/keys", "/data/{old}/**", "$HOME/tokens", "$APP/vault", "/opt/**.db"},
		Cleared: []string{"out/**"},
	})
	for want, paths := range map[label.Secrecy]string{
		label.Secret: `app/[id]/keys/a|app/i/keys|/data/{old}/a|/data/old/a|~/tokens|/home/kim/tokens/a|/opt/app/vault/a|/opt/a/b.db|.en?`,
		label.Public: `app/id/keys|/data/new/a|/srv/tokens|/opt/a/b.txt|README.md`,
	} {
		for _, path := range list(paths) {
			if got := rules.Label(path).Secrecy; got != want {
				t.Errorf("Label(%q) is %s, want %s", path, got, want)
			}
		}
	}
	if rules.Key("a") == rules.Key("b") || rules.Clearance("out/a") != label.Secret {
		t.Error("the base was taken for a glob")
	}
}

func TestCleanAndKey(t *testing.T) {
	rules := compile(t, pathrule.Spec{Base: "/workspace/"})
	for path, want := range map[string]string{
		"./A//b/": "A/b", "/workspace/a": "a", "../workspace/a": "a", "../a": "/a", "/workspaces/a": "/workspaces/a", "~/a": "~/a", "": ".",
	} {
		if got := rules.Clean(path); got != want {
			t.Errorf("Clean(%q) = %q, want %q", path, got, want)
		}
	}
	for _, same := range []string{`out/a.sh|OUT\a.sh.|/workspace/out/a.sh|$PWD/out/a.sh`, `~/a|/home/kim/a|/root/a`, `out|out/*.sh|out/**/a`, "é|e\u0301"} {
		paths := list(same)
		for _, path := range paths {
			if rules.Key(path) != rules.Key(paths[0]) || rules.Key(path) == rules.Key("out/b.sh") {
				t.Errorf("Key(%q) = %q, want %q", path, rules.Key(path), rules.Key(paths[0]))
			}
		}
	}
}

func TestBadSpec(t *testing.T) {
	_, errs := pathrule.Compile(pathrule.Spec{Base: "work", Secret: []string{"fine", "[a", "!", `a\b`, "../a"}})
	want := []string{"absolute path", "valid glob", "is empty", "backslash", "climbs"}
	if len(errs) != len(want) {
		t.Fatalf("got %v", errs)
	}
	for i, e := range errs {
		if !strings.Contains(e.Err.Error(), want[i]) || i > 0 && (e.Key != "secret" || e.Index != i) {
			t.Errorf("error %d = %v, want %q", i, e, want[i])
		}
	}
}

func FuzzRules(f *testing.F) {
	for _, path := range list(`/etc/hosts|a/../.env|C:\x|~/.ssh|.{a,b}*|/workspace/a|file:///etc/x`) {
		seeded.Add(f, path, "a/**")
	}
	seeded.Add(f, "", "*")
	f.Fuzz(func(t *testing.T, path, pattern string) {
		rules, errs := pathrule.Compile(pathrule.Spec{Base: "/workspace", System: []string{pattern}, Secret: []string{pattern}})
		if len(errs) > 0 {
			return
		}
		if _, forbidden := rules.Forbidden(path); rules.Label(path).Integrity == label.System && !forbidden {
			t.Errorf("a write to %q would be trusted when read back", path)
		}
		if key := rules.Key(path); !strings.HasPrefix(key, "/") {
			t.Errorf("Key(%q) = %q", path, key)
		}
	})
}

func BenchmarkLabel(b *testing.B) {
	rules := compile(b, pathrule.Spec{Base: "/workspace"})
	for b.Loop() {
		rules.Label("internal/server/handler.go")
	}
}

func BenchmarkForbidden(b *testing.B) {
	rules := compile(b, pathrule.Spec{Base: "/workspace"})
	for b.Loop() {
		rules.Forbidden("internal/server/handler.go")
	}
}

func BenchmarkCompileEmpty(b *testing.B) {
	for b.Loop() {
		pathrule.Compile(pathrule.Spec{})
	}
}
