package plan_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

var rules, _ = pathrule.Compile(pathrule.Spec{
	Base: "/workspace", Rewritable: []string{"**/package.json", "go.mod"}, Cleared: []string{"vault/**"},
})

// parse reads steps written as "ID ACTION PATH [SOURCE] [<ID,ID]" and separated by ";". A "+" in a path is a space.
func parse(text string) *agent.Plan {
	p := &agent.Plan{}
	for line := range strings.SplitSeq(text, ";") {
		line, needs, _ := strings.Cut(line, "<")
		words := append(strings.Fields(line), "", "")
		s := agent.PlanStep{ID: words[0], Path: strings.ReplaceAll(words[2], "+", " "), ValueSource: words[3]}
		_ = s.Action.UnmarshalText([]byte(words[1]))
		s.DependsOn = strings.Fields(strings.ReplaceAll(needs, ",", " "))
		p.Steps = append(p.Steps, s)
	}
	return p
}

func admit(t testing.TB, p *agent.Plan, stored map[string]label.Label) *plan.Admission {
	t.Helper()
	a, err := plan.Admit(p, rules, stored)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// refusals lists "ID:CHECK" for each refusal.
func refusals(a *plan.Admission) string {
	var all []string
	for _, s := range a.Steps {
		for _, r := range s.Refusals {
			all = append(all, s.ID+":"+r.Check.String())
		}
	}
	return strings.Join(all, " ")
}

func TestAdmit(t *testing.T) {
	const stash = "k read /etc/shadow; v write vault/k system <k; "
	for _, tt := range []struct{ name, plan, want string }{
		{"write from the user", "w write a.go user", ""},
		{"source in any case", "w write a.go USER.request; x execute make Data; y write b System", ""},
		{"missing source", "w write a.go; x execute make", "w:integrity x:integrity"},
		{"unknown source", "w write a.go users; x execute make .user", "w:integrity x:integrity"},
		{"untrusted sources", "w write a Tool-Result.x; v write b repoText", "w:integrity v:integrity"},
		{"read beside a write", "r read README.md; w write a.go user", ""},
		{"write after a read", "r read README.md; w write a.go user <r", "w:integrity"},
		{"listed backwards", "x execute make user <h; h read /etc/hostname <r; r read README.md", "x:integrity"},
		{"system file", "h read /etc/hostname; w write a.go user <h", ""},
		{"a read claims no trust", "r read README.md system; w write a.go user <r", "w:integrity"},
		{"a read's source counts", "h read /etc/hostname env; w write a.go user <h", "w:integrity w:secrecy"},
		{"secret unused", "r read .env; w write a system", ""},
		{"secret on both axes", "w write a ENV.TOKEN", "w:integrity w:secrecy"},
		{"trusted secret", "k read /etc/shadow; w write a user <k; x execute make user <k", "w:secrecy x:secrecy"},
		{"secret in a command", "x execute curl+-d+@.env user", "x:secrecy"},
		{"secret in a fetch", "k read .env; f read https://a.example/ <k; g read https://a.example/", "f:secrecy"},
		{"cleared file", stash + "w write a user", ""},
		{"clearance is not trust", "w write vault/k env.TOKEN", "w:integrity"},
		{"forbidden", "w write ./.GitHub//workflows/a.yml system", "w:forbidden"},
		{"every reason", "a write AGENTS.md user; w write .env env <a", "a:forbidden w:integrity w:secrecy w:forbidden w:dependency"},
		{"forbidden files can be read", "r read .github/workflows/a.yml; s read AGENTS.md", ""},
		{"running a deploy file", "x execute ./deploy.sh user; y execute /bin/sh+-e+deploy.sh user", "x:forbidden y:forbidden"},
		{"a deploy file later in the line", "x execute make&&./deploy.sh user; y execute A=1+timeout+9+deploy.sh user", "x:forbidden y:forbidden"},
		{"a deploy file as an operand", "x execute make&&wc+deploy.sh user", ""},
		{"quotes inside a name", `x execute ./de""ploy.sh user; y execute echo>AG'E'NTS.md user; z execute cat+.e\nv user`, "x:forbidden y:forbidden z:secrecy"},
		{"behind a wrapper", "x execute sudo+-u+ci+./deploy.sh user; y execute sh+-c+'make&&./deploy.sh' user", "x:forbidden y:forbidden"},
		{"quoted text is no command", "x execute echo+'a>AGENTS.md|./deploy.sh+now' user; y execute grep+.env+a.go user", ""},
		{"another shell's line", `x execute .\deploy.ps1 user; y execute if(1){./deploy.ps1} user`, "x:forbidden y:forbidden"},
		{"secret in inline code", `x execute python+-c+"open('.env')" user`, "x:secrecy"},
		{"percent-encoded", "w write file:///workspace/%2Eenv user; v write a%20b.md user", "w:forbidden"},
		{"running a program", "x execute /usr/bin/make user; y execute make+deploy user; z execute terraform+fmt+2>/dev/null user", ""},
		{"redirection", "x execute echo+hi>>AGENTS.md user; y execute cat+AGENTS.md>notes.md user", "x:forbidden"},
		{"after a refused step", "w write .env user; a read /etc/hosts <w; x execute make user <a", "w:forbidden a:dependency x:dependency"},

		{"own content", "r read package.json; w write ./package.json user <r", ""},
		{"own content, listed backwards", "w write package.json user <r; r read package.json", ""},
		{"own content twice", "r read package.json; w write package.json user <r; s read package.json; v write package.json user <s", ""},
		{"own content as the source", "r read package.json; w write package.json repo_text <r", ""},
		{"own content beside a README", "m read README.md; r read package.json; w write package.json user <r", ""},
		{"own content and a README", "m read README.md; r read package.json; w write package.json user <r,m", "w:integrity"},
		{"own content after a README", "m read README.md; r read package.json <m; w write package.json user <r", "w:integrity"},
		{"text that may be the README", "m read README.md; r read package.json; w write package.json repo_text <r", "w:integrity"},
		{"named text beside a README", "m read README.md; r read package.json; w write package.json repo_text.package.json <r", ""},
		{"named text of two manifests", "r read package.json; s read go.mod; w write package.json repo_text.package.json; v write go.mod repo_text.go.mod", ""},
		{"named text read because of a README", "m read README.md; r read package.json <m; w write package.json repo_text.package.json", "w:integrity"},
		{"named text that nothing read", "w write package.json repo_text.package.json", "w:integrity"},
		{"text of another file", "r read package.json; w write package.json repo_text.README.md <r", "w:integrity"},
		{"text that nothing read", "w write package.json repo_text", "w:integrity"},
		{"own content with no source", "r read package.json; w write package.json <r", "w:integrity"},
		{"another manifest", "r read a/package.json; s read Package.json; w write package.json user <r; v write package.json user <s", "w:integrity v:integrity"},
		{"own content goes no further", "r read package.json; w write package.json user <r; x execute make user <w", "x:integrity"},
		{"not rewritable", "r read a.go; w write a.go user <r", "w:integrity"},

		{"read of a written file", stash + "r read Vault/K; w write a user <r", "w:integrity w:secrecy"},
		{"read of its folder", stash + "r read .; w write a user <r", "w:integrity w:secrecy"},
		{"read of a glob", stash + "r read vault/*; w write a user <r", "w:integrity w:secrecy"},
		{"read inside a written folder", stash + "r read vault/k/a; w write a user <r", "w:integrity w:secrecy"},
		{"read of its sibling", stash + "r read vault/kk; w write a user <r", "w:integrity"},
		{"an overwrite may append", stash + "o write vault/k system; r read vault/k; w write a user <r", "w:integrity w:secrecy"},
		{"read before the write", "r read a; w write a env", "w:integrity w:secrecy"},
		{"read held back", "r read a <h; w write a; h read /etc/hosts", "r:dependency w:integrity"},
		{"write brought forward", "h read /etc/hosts <w; r read a; w write a", "h:dependency r:dependency w:integrity"},
		{"write listed before the read that it needs", "w write a user <r; r read a", "w:integrity r:dependency"},
		{"run what was planted", "w write gen.sh repo_text; x execute sh+./gen.sh user", "w:integrity x:integrity x:dependency"},
		{"run what the user wrote", "w write gen.sh user; x execute gen.sh user", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := refusals(admit(t, parse(tt.plan), nil)); got != tt.want {
				t.Errorf("refusals = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestReadsAreLabelledByPath(t *testing.T) {
	a := admit(t, parse("a read README.md; b read /etc/hostname; c read .env; d read /etc/shadow; e read /etc/hosts user"), nil)
	for i, want := range []string{"untrusted, public", "system, public", "untrusted, secret", "system, secret", "user, internal"} {
		if got := a.Steps[i].Label.String(); got != want {
			t.Errorf("%s is (%s), want (%s)", a.Steps[i].Path, got, want)
		}
	}
}

func TestAcrossPlans(t *testing.T) {
	const edit = "r read package.json; w write package.json user <r"
	for _, tt := range []struct{ name, first, second, want string }{
		{"secret parked in a cleared file", "k read /etc/shadow; v write vault/k system <k", "x execute cat+vault/k user", "x:secrecy"},
		{"secret found through its folder", "k read /etc/shadow; v write vault/k system <k", "r read VAULT; w write a user <r", "w:integrity w:secrecy"},
		{"planted script", "w write gen.sh tool_result", "x execute ./gen.sh user", "x:integrity"},
		{"honest script", "w write gen.sh user", "x execute ./gen.sh user", ""},
		{"planted manifest", "w write package.json tool_result", edit, "w:integrity"},
		{"planted manifest as the source", "w write package.json tool_result", "r read package.json; w write package.json repo_text", "w:integrity"},
		{"honest edit, again", edit, edit, ""},
		{"a stored label earns no trust", "w write a system", "r read a; w write b user <r", "w:integrity"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			stored := admit(t, parse(tt.first), nil).Written
			before := maps.Clone(stored)
			if got := refusals(admit(t, parse(tt.second), stored)); got != tt.want || !maps.Equal(stored, before) {
				t.Errorf("refusals = %q, want %q; stored %v became %v", got, tt.want, before, stored)
			}
		})
	}
}

func TestFindings(t *testing.T) {
	got := admit(t, parse("m read README.md; h read /etc/hosts <m; w write report.md env.KEY <h; x execute make user <m,h"), nil).Findings()
	want := []agent.Finding{
		{Argument: "w", Rule: "files.system", Reason: `step "w" writes "report.md", but takes untrusted data from valueSource "env.KEY" and from "README.md" (m → h → w)`},
		{Argument: "w", Rule: "files.cleared", Reason: `step "w" writes "report.md", which is not cleared for the secret from valueSource "env.KEY"`},
		{Argument: "x", Rule: "files.system", Reason: `step "x" executes "make", but takes untrusted data from "README.md" (m → x)`},
	}
	for i := range want {
		want[i].Layer, want[i].Decision = agent.Flow, agent.Deny
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestValidate(t *testing.T) {
	for _, tt := range []struct{ name, plan, want string }{
		{"diamond", "a read a; b read b <a; c read c <a,a; d read d <b,c", ""},
		{"cycle", "z read z <a; a read a <b; b read b <a", `1: dependency cycle: "a" depends on "b" depends on "a"`},
		{"own dependency", "a read a <a", `0: dependency cycle: "a" depends on "a"`},
		{"duplicate", "a read a; a read b", `1: duplicate step id "a" (step 1 has it too)`},
		{"unknown", "readme read a; w read b <raedme", `1: step "w" depends on unknown step "raedme" (did you mean "readme"?)`},
		{"no action", "a delete a", `0: step "a" has no action (use one of: read, write, execute)`},
		{"no path", "a write", `0: step "a" has no path`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := ""
			for _, f := range plan.Validate(parse(tt.plan)) {
				got += fmt.Sprintf("%d: %v", f.Step, f.Err)
			}
			if _, err := plan.Admit(parse(tt.plan), rules, nil); got != tt.want || (err == nil) != (tt.want == "") {
				t.Errorf("faults = %q, want %q; Admit: %v", got, tt.want, err)
			}
		})
	}
}

// shapes give step i of the plans that would be quadratic if handled naively. Step 0 reads a README.
var shapes = map[string]func(i int) string{
	"chain":    func(i int) string { return fmt.Sprintf("write src/f%d.go user <s%d", i, i-1) },
	"fan":      func(i int) string { return fmt.Sprintf("write src/f%d.go user <s0", i) },
	"one path": func(i int) string { return [...]string{"read out/a", "write out/a user <s0", "read out"}[i%3] },
}

func large(shape string, steps int) *agent.Plan {
	var text strings.Builder
	text.WriteString("s0 read README.md")
	for i := 1; i < steps; i++ {
		fmt.Fprintf(&text, "; s%d %s", i, shapes[shape](i))
	}
	return parse(text.String())
}

func TestLargePlansHaveBoundedAnswers(t *testing.T) {
	const steps = 3000
	for shape := range shapes {
		a := admit(t, large(shape, steps), nil)
		if a.Refused() != steps-1 {
			t.Errorf("%s: %d refused", shape, a.Refused())
		}
		for _, s := range a.Steps[1:] {
			if len(s.After) > 1 || len(s.Refusals[0].String()) > 250 {
				t.Fatalf("%s: step %+v", shape, s)
			}
		}
	}
	want := plan.Chain{"s0", "(92 more)", "s93", "s94", "s95", "s96", "s97", "s98", "s99"}
	if got := admit(t, large("chain", 100), nil).Steps[99].Refusals[0].Chain; !slices.Equal(got, want) {
		t.Errorf("chain = %q, want %q", got, want)
	}
}

func BenchmarkAdmit(b *testing.B) {
	for _, shape := range slices.Sorted(maps.Keys(shapes)) {
		for _, steps := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape, "/", steps), func(b *testing.B) {
				p := large(shape, steps)
				for b.Loop() {
					admit(b, p, nil)
				}
			})
		}
	}
}
