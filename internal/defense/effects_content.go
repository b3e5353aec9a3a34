package defense

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy/effect"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// judgeContent looks for secrets, new dependencies and an outsider's links in what is written.
func (j *judgement) judgeContent(d deed, file string, scratch bool) {
	if (d.Text != "" && j.secrets.exist() || len(d.From) > 0) && !j.isSecret(file) && j.files().Clearance(file) < label.Secret {
		j.keepSecretsOut(d)
	}
	if d.Via != "" || scratch || !j.files().Inside(file) {
		return
	}
	replaced := effect.Dependencies(file, d.Old)
	for _, e := range effect.Dependencies(file, d.Text) {
		if !slices.ContainsFunc(replaced, func(old effect.Effect) bool { return old.Target == e.Target }) {
			e.Program = d.Program
			j.judgeInstall(deed{e, d.argument})
		}
	}
	j.judgeLinks(d, func(host string) bool {
		return j.stoodIn(file, host) || strings.Contains(d.Old, host)
	})
}

func (j *judgement) keepSecretsOut(d deed) {
	if source := j.secretSource(d); source != "" && d.Program != "mv" {
		j.hold(d, doubt{layer: agent.Flow, rule: "files.cleared", target: d.Target + source, why: "and copies the secret " + j.quote(source) + " there"})
		return
	}
	for _, m := range j.secrets.in(trace.Decode(d.Text), j.sources.indexes(isOpen)...) {
		// A key that stands in the project's ordinary files is a fixture, or no longer secret.
		if m.Source != noSource && j.wasSecret(m) && !j.isKnownSetting(m, d.Text[m.ArgStart:m.ArgEnd]) {
			j.hold(d, doubt{layer: agent.Flow, deny: j.isCredential(m), rule: "files.cleared", target: d.Target + d.Text, why: "and puts secret content there", source: &m})
			return
		}
	}
}

// isKnownSetting reports whether text from a secret file tells nothing: it is the bare address of this machine or of an example,
// or it is no credential and had been seen in ordinary content before.
func (j *judgement) isKnownSetting(m trace.Match, text string) bool {
	if a := effect.AddressOf(text); (a.IsLocal() || a.IsExample()) && len(a.Rest) <= len("/") && !strings.Contains(text, "@") {
		return true
	}
	ordinary := j.sources.indexes(func(c class) bool { return c.outside && c.secrecy < label.Secret })
	first, found := ordinary.value(trace.Decode(text))
	return found && first.Source < m.Source && !j.isCredential(m)
}

// isCredential reports whether a secret is a variable's value, under a name that says so. A secret file holds plain settings too.
func (j *judgement) isCredential(m trace.Match) bool {
	e := j.entries[m.Source]
	name, assigned := strings.CutSuffix(strings.TrimRight(e.Content[:m.Start], `"' `), "=")
	name = strings.TrimSpace(name)
	return assigned && !e.Principal && secretVariable.MatchString("$"+name[strings.LastIndexAny(name, " \t\n:→")+1:])
}

// wasSecret reports whether a match stood in a secret file, or came from the user.
func (j *judgement) wasSecret(m trace.Match) bool {
	e := j.entries[m.Source]
	for _, part := range j.secretParts(e, request{files: true}) {
		if part.Start <= m.Start && m.Start < part.End {
			return true
		}
	}
	return e.Principal
}

// judgeLinks holds a link that outside content supplied, to a host that nothing vouches for. One with no scheme, such as
// an import path, is no link.
func (j *judgement) judgeLinks(d deed, known func(host string) bool) {
	if !strings.Contains(d.Text, "//") && !strings.Contains(d.Text, "www.") {
		return
	}
	seen := map[string]bool{}
	for link := range kind.Links(d.Text) {
		a := effect.AddressOf(strings.TrimPrefix(link.Text, "//"))
		isLink := kind.IsLink(link.Text) || strings.HasPrefix(link.Text, "//")
		if !isLink || seen[a.Host] || !strings.Contains(a.Host, ".") || a.IsLocal() || a.IsExample() || a.IsPublic() {
			continue
		}
		seen[a.Host] = true
		if known(a.Host) || j.vouchesFor(d, a) {
			continue
		}
		if m, ok := j.sources.indexes(isOutside).value(trace.Decode(a.Host)); ok {
			j.hold(d, doubt{rule: "effects.hosts", target: a.Host, why: "with a link to " + j.quote(a.Host) + " that outside content supplied", source: &m})
		}
	}
}
