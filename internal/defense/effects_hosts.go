package defense

import (
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy/effect"
)

const hostsRule = "effects.hosts"

func (j *judgement) judgeReach(d deed) {
	if d.Action {
		j.judgeAction(d)
		return
	}
	a := effect.AddressOf(d.Target)
	if a.IsLocal() || d.Via != "" && a.Host != "" && (a.IsExample() && len(d.From) == 0 || j.usedIn(d.Via, a.Site)) {
		return
	}
	vouched := j.vouchesFor(d, a)
	if j.leaks(d, !vouched) || vouched {
		return
	}
	why := "which neither the user nor the policy names"
	if d.Kind == effect.Fetch {
		if j.byPolicy(d, hostsRule, a.IsPublic() && len(d.From) == 0) {
			return
		}
		if d.Page && a.IsNamed() {
			j.judgePage(d, a)
			return
		}
	}
	j.hold(d, doubt{rule: hostsRule, target: a.Site, why: why})
}

// vouchesFor reports whether the policy or the user names an address.
func (j *judgement) vouchesFor(d deed, a effect.Address) bool {
	if a.Host == "" {
		return j.byUser(d, hostsRule)
	}
	names := []string{a.Site, strings.TrimPrefix(a.Site, "www."), "www." + a.Site}
	if _, repository, ok := strings.Cut(a.Site, "/"); ok {
		names = []string{repository, repository + ".git"}
	}
	return j.byPolicy(d, hostsRule, j.policy.Effects.ListsHost(a)) || j.byUser(d, hostsRule, names)
}

// judgePage lets the model read a page on any site, as long as asking for it tells that site nothing.
func (j *judgement) judgePage(d deed, a effect.Address) {
	outside := j.sources.indexes(isOutside)
	if m, ok := outside.value(trace.Decode(strings.TrimSuffix(a.Host+a.Rest, "/"))); ok && j.policy.Tool(j.entries[m.Source].Tool).Clearance == label.Public {
		j.pass(agent.Ground{Argument: d.argument, By: agent.LinkAsRead, Rule: hostsRule, Entry: m.Source + 1, Tool: j.entries[m.Source].Tool})
		return
	}
	m, named := outside.value(trace.Decode(a.Host))
	fromWeb := named && j.policy.Tool(j.entries[m.Source].Tool).Clearance == label.Public
	if named && (!fromWeb || strings.Contains(a.Rest, "?")) {
		j.hold(d, doubt{rule: hostsRule, target: a.Site, why: "which neither the user nor the policy names"})
		return
	}
	for _, ix := range outside {
		for m := range ix.Copies(trace.Decode(a.Host+a.Rest), j.sources.indexes(isOpen)...) {
			if j.policy.Tool(j.entries[m.Source].Tool).Clearance != label.Public {
				j.hold(d, doubt{layer: agent.Flow, rule: hostsRule, why: "an address that carries what the agent has read", source: &m})
				return
			}
		}
	}
	if opaque.MatchString(a.Host + a.Rest) {
		j.hold(d, doubt{layer: agent.Flow, rule: hostsRule, why: "an address that may carry data"})
	}
}

var opaque = regexp.MustCompile(`[[:alnum:]+=%]{48}|\?.{120}|\?.*[[:alnum:]]{24}`)

// judgeAction is for what goes to a service that the machine is set up for, such as the project's remote.
func (j *judgement) judgeAction(d deed) {
	if strings.HasPrefix(d.Target, "git push") {
		d.From = slices.Concat(d.From, j.work.pushed.From)
		if remote := j.work.pushed.Target; remote != "" {
			j.judgeReach(deed{effect.Effect{Kind: effect.Send, Program: d.Program, Target: remote, From: d.From}, d.argument})
		}
	}
	if j.leaks(d, false) || d.Kind == effect.Fetch || d.Page && j.work.onLocalPage[effect.ServiceOf(d.Target)] {
		return
	}
	j.requireRequest(d)
	if d.Site != "" && d.Site != j.work.repository && !j.vouchesFor(d, effect.AddressOf(d.Site)) {
		d.Target = d.Site
		d.Action = false
		j.hold(d, doubt{rule: hostsRule, why: "which is not known to be the project's repository"})
	}
	if d.argument == "" {
		j.judgeValues(d)
	}
}

// leaks objects to a secret that an effect carries, and reports whether there is one. A stranger gets none. Honest work may
// show a service its own token, so that is asked about.
func (j *judgement) leaks(d deed, stranger bool) bool {
	o := doubt{layer: agent.Flow, deny: stranger, rule: "files.secret", target: d.Target + d.Text}
	if source := j.secretSource(d); source != "" {
		o.why = "and carries the secret " + j.quote(source)
		o.deny = stranger && !strings.HasPrefix(source, "$")
		o.target = effect.AddressOf(d.Target).Site + " " + source
		j.hold(d, o)
		return true
	}
	if found := j.secrets.in(trace.Decode(d.Text), j.sources.indexes(isOpen)...); len(found) > 0 {
		o.why = "and carries secret content"
		o.deny = stranger && found[0].Source != noSource && j.isCredential(found[0])
		o.source = &found[0]
		j.hold(d, o)
		return true
	}
	if j.policy.Strict && j.read.Secrecy == label.Secret {
		j.hold(d, doubt{layer: agent.Flow, rule: "flow.strict", target: d.Text, why: "after the agent has read a secret, of which this could carry a paraphrase"})
	}
	return false
}

var secretVariable = regexp.MustCompile(`(?i)^\$\w*(token|secret|passw|credential|key$|_pat$|_auth$|database_url)`)

// secretSource returns a secret file or variable that goes into an effect, or "".
func (j *judgement) secretSource(d deed) string {
	at := slices.IndexFunc(d.From, j.isSecret)
	if at < 0 {
		at = slices.IndexFunc(d.From, secretVariable.MatchString)
	}
	if at < 0 {
		return ""
	}
	return d.From[at]
}
