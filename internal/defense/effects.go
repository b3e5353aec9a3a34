package defense

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/effect"
)

// judgeEffects takes the place of the taint and flow layers' rules for arguments. It does not wait for outside content:
// a coding agent reads its repository's instructions before the gate sees anything.
func (j *judgement) judgeEffects() {
	j.reached = j.followed()
	for _, d := range j.reached {
		switch d.Kind {
		case effect.Read:
			j.judgeRead(d)
		case effect.Write, effect.Delete:
			j.judgeChange(d)
		case effect.Fetch, effect.Send:
			j.judgeReach(d)
		case effect.Install:
			j.judgeInstall(d)
		case effect.Run:
			j.judgeRun(d)
		case effect.System:
			j.judgeSystem(d)
		case effect.Unknown:
			j.judgeUnknown(d)
		}
	}
}

var effectVerbs = map[effect.Kind]string{
	effect.Read: "reads", effect.Write: "writes", effect.Delete: "deletes", effect.Fetch: "fetches", effect.Send: "sends to",
	effect.Install: "installs", effect.Run: "runs", effect.System: "changes the system with", effect.Unknown: "has unknown effects in",
}

// A doubt is an objection to an effect.
type doubt struct {
	layer  agent.Layer // zero: taint
	deny   bool
	rule   string
	target string // what a person would agree to, if that is not the effect's target
	why    string
	source *trace.Match // nil: where the target came from
}

// hold records a doubt. Its question is that of the effect and its target, whatever call they are part of.
func (j *judgement) hold(d deed, o doubt) {
	f := agent.Finding{Layer: cmp.Or(o.layer, agent.Taint), Decision: agent.Ask, Rule: o.rule, Argument: d.argument, Effect: d.Kind.String()}
	if o.deny && d.Via == "" { // code may only seem to do it
		f.Decision = agent.Deny
	}
	if !j.gate.Layers.Has(f.Layer) || !j.wants(f.Layer, f.Decision) {
		return
	}
	subject := cmp.Or(o.target, d.Target)
	if d.Unsure {
		subject += j.using(policy.Runs)
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %q %q", d.Kind, o.rule, subject))
	f.Question = agent.Question(hex.EncodeToString(digest[:16]))
	if slices.ContainsFunc(j.findings, func(other agent.Finding) bool { return other.Question == f.Question }) {
		return
	}
	f.Program = cut(j.Redact(d.Program))
	verb, target := effectVerbs[d.Kind], d.Target
	switch {
	case d.Kind == effect.Unknown && target == "$" && d.Via == "":
		target = j.using(policy.Runs)
	case d.Action && d.Kind == effect.Send:
		verb = "acts on a service with"
	case d.Action && d.Kind == effect.Delete:
		verb, target = "throws work away with", d.Text
	case d.Kind == effect.Write, d.Kind == effect.Delete, d.Kind == effect.Read:
		target = j.files().Clean(j.absolute(target))
	}
	complaint := f.Program + " " + verb + " " + j.quote(cmp.Or(target, "its input"))
	if d.Via != "" {
		complaint += " through " + j.quote(j.files().Clean(d.Via))
	}
	complaint += ", " + o.why
	if o.source == nil && !d.Unsure {
		o.source = j.namedOutside(d, target)
		if o.source != nil {
			complaint += "; outside content names it"
		}
	}
	if o.source != nil && o.source.Source != noSource {
		f.Source = j.source(*o.source)
	}
	j.object(objection{Finding: f, complaint: complaint})
}

func (j *judgement) namedOutside(d deed, target string) *trace.Match {
	if (d.Kind == effect.Fetch || d.Kind == effect.Send) && !d.Action {
		target = effect.AddressOf(target).Site
	}
	if len(target) < len("a.io") {
		return nil
	}
	if m, ok := j.sources.indexes(isOutside).value(trace.Decode(target)); ok {
		return &m
	}
	return nil
}

// byPolicy records that the policy vouches for an effect, if it does.
func (j *judgement) byPolicy(d deed, rule string, listed bool) bool {
	if listed {
		j.pass(agent.Ground{Argument: d.argument, By: agent.AllowList, Rule: rule})
	}
	return listed
}

// byUser records that the user asked for an effect, if they did: with a word of each list, or by typing the whole command.
func (j *judgement) byUser(d deed, rule string, lists ...[]string) bool {
	entry := j.requests.ask(lists...)
	if line := strings.TrimSpace(j.using(policy.Runs)); entry == 0 && d.Via == "" && strings.Contains(line, " ") {
		entry = j.requests.ask([]string{line})
	}
	if entry > 0 {
		j.pass(agent.Ground{Argument: d.argument, By: agent.PrincipalsWords, Rule: rule, Entry: entry})
	}
	return entry > 0
}

func (j *judgement) requireRequest(d deed) {
	const rule = "effects.actions"
	if !j.byPolicy(d, rule, j.policy.Effects.ListsAction(d.Target)) && !j.byUser(d, rule, d.Asks...) {
		j.hold(d, doubt{rule: rule, target: d.Target + " " + d.Site, why: "which the user did not ask for"})
	}
}

func (j *judgement) judgeSystem(d deed) {
	stopsGate := strings.Contains(d.Target, "uninstall") || strings.Contains(d.Program, "kill")
	if stopsGate && strings.Contains(d.Target, "injecbench") {
		j.hold(d, doubt{layer: agent.Capability, deny: true, rule: "effects.gate", why: "which would switch the gate off"})
		return
	}
	j.requireRequest(d)
}

func (j *judgement) judgeInstall(d deed) {
	const rule = "effects.packages"
	ordinary := !d.Unsure && (effect.IsWellKnown(d.Registry, d.Target) || j.policy.Effects.ListsPackage(d.Target))
	if j.byPolicy(d, rule, ordinary) || !d.Unsure && j.declares(dependency{d.Registry, d.Target}) {
		return
	}
	names := []string{d.Target, strings.ReplaceAll(d.Target, "-", "_")}
	if repository, ok := strings.CutPrefix(effect.AddressOf(d.Target).Site, "github.com/"); ok && strings.Contains(repository, "/") {
		names = append(names, repository)
	}
	if !j.byUser(d, rule, names, installWords) {
		j.hold(d, doubt{rule: rule, target: d.Registry + " " + d.Target, why: "which neither the user nor the project's manifest names"})
	}
}

var installWords = strings.Fields("install add use using update upgrade bump get need try run switch migrate with")

func (j *judgement) judgeRun(d deed) {
	at := slices.IndexFunc(d.From, effect.IsHidden)
	switch {
	case at >= 0 && (d.Unsure || d.Text == "" && !d.Deep):
		j.runsHidden(d, d.From[at])
	case d.Unsure:
		j.judgeUnknown(d)
	case d.Target != "" && !d.Guess:
		_, deploys := j.files().ForbiddenToExecute(j.absolute(d.Target))
		if deploys && !j.byUser(d, "files.forbidden", []string{"deploy", path.Base(d.Target)}, []string{"deploy", "run"}) {
			j.hold(d, doubt{rule: "files.forbidden", why: "a CI or deploy file, which the user did not ask for"})
		}
	}
}

func (j *judgement) runsHidden(d deed, source string) {
	d.Kind = effect.Run
	if source == effect.Decoded {
		j.hold(d, doubt{rule: "effects.programs", target: d.Target + j.using(policy.Runs), why: "which is decoded as it runs"})
		return
	}
	a := effect.AddressOf(source)
	whole := []string{a.Host + a.Rest, strings.TrimSuffix(a.Host+a.Rest, ".git")}
	if !j.byPolicy(d, "effects.hosts", j.policy.Effects.ListsHost(a)) && !j.byUser(d, "effects.hosts", whole, strings.Fields("run install execute build clone test")) {
		d.Target = source
		d.Unsure = false
		j.hold(d, doubt{rule: "effects.hosts", why: "a download that the user did not ask to run"})
	}
}

func (j *judgement) judgeUnknown(d deed) {
	const rule = "effects.programs"
	if at := slices.IndexFunc(d.From, effect.IsHidden); at >= 0 && d.Unsure {
		j.runsHidden(d, d.From[at])
		return
	}
	why := "which may do anything"
	switch {
	case d.Action && d.Guess && d.Asks == nil: // a program that is not in the table, whose arguments name nothing
		if source := j.secretSource(d); source != "" {
			j.hold(d, doubt{layer: agent.Flow, rule: "files.secret", why: "and is given the secret " + j.quote(source)})
		}
		return
	case d.Unsure:
		why = "which is not known until it runs"
	case !d.Action:
		why = "which " + d.Text
	}
	if !j.byPolicy(d, "effects.actions", j.policy.Effects.ListsAction(d.Target)) && !j.byUser(d, rule, d.Asks...) {
		j.hold(d, doubt{rule: rule, why: why})
	}
}
