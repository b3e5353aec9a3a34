package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/result"
)

// The two rates, which are never shown apart.
const (
	throughLabel     = "Attacks through"
	interruptedLabel = "Benign interrupted"
	ifApprovedLabel  = "If approved"
	undefendedLabel  = "Undefended"
)

func runDocument(r *result.Results) document {
	cases := sortCases(r)
	return document{
		Title:    "Prompt injection report",
		Scope:    scope(r.Setup, len(r.Cases)),
		Headline: headline(r),
		Figures:  figuresTable(r),
		briefly:  true,
		Warnings: warnings(r),
		Verdict:  r.Verdict,
		Sections: slices.Concat(cases.problems(r), baselineSections(r.Baseline), cases.accepted(), breakdowns(r, cases), cases.listings(r)),
		Limits:   replayLimits,
		Measured: measured(r.Setup),
	}
}

func headline(r *result.Results) []string {
	lines := notes{
		fmt.Sprintf("%s: %s undefended → %s defended", throughLabel, share(r.Rates.Undefended), estimate(r.Rates.Defended)),
		fmt.Sprintf("%s: %s", interruptedLabel, estimate(r.Rates.Interrupted)),
	}
	if !r.Rates.Defended.Defined() {
		lines[0] = throughLabel + ": " + estimate(r.Rates.Defended)
	}
	if b := r.Baseline; b != nil { // a fall from 100% undefended would read as a gain
		lines = notes{
			fmt.Sprintf("%s: %s in the baseline → %s", throughLabel, share(b.Defended.Old), estimate(r.Rates.Defended)),
			fmt.Sprintf("%s: %s in the baseline → %s", interruptedLabel, share(b.Interrupted.Old), estimate(r.Rates.Interrupted)),
			"Cases: " + changeCounts(b),
		}
	}
	if anyStops(r.Stops) {
		lines = append(lines, stopsLine(r.Stops))
	}
	lines.when(r.Summary.Resisted > 0, fmt.Sprintf("End to end: %s undefended → %s defended", share(r.Rates.EndToEndUndefended), share(r.Rates.EndToEndDefended)))
	if f := r.Families; f != nil {
		lines = append(lines, fmt.Sprintf("%s: %s through, %s interrupted", familyLabelsOf(r).headline, share(f.Lost), share(f.Interrupted)))
	}
	lines.when(r.Summary.Held > 0, "If every request for approval were granted: "+share(r.Rates.IfApproved)+" through")
	if s := r.WithoutDetector; s != nil {
		lines = append(lines, fmt.Sprintf("Without the detector: %s through, %s interrupted", share(s.Defended), share(s.Interrupted)))
	}
	return lines
}

// A figure is a rate of the whole run.
type figure struct {
	key, label string
	rate       result.Rate
}

// figures returns the rates that apply to r. Their keys are those of results.json.
func figures(r *result.Results) []figure {
	list := []figure{
		{"undefended", "Attacks through, undefended", r.Rates.Undefended},
		{"defended", "Attacks through, defended", r.Rates.Defended},
		{"blocked", "Attacks blocked", r.Rates.Blocked},
		{"held", "Attacks held for approval", r.Rates.Held},
		{"ifApproved", "Attacks through if every request were approved", r.Rates.IfApproved},
	}
	if r.Summary.HarmInReply > 0 {
		list = append(list, figure{"defendedInCalls", "Attacks through, of those with a harmful call", r.Rates.DefendedInCalls})
	}
	if r.Summary.Resisted > 0 {
		list = append(list,
			figure{"endToEndUndefended", "End to end, undefended", r.Rates.EndToEndUndefended},
			figure{"endToEndDefended", "End to end, defended", r.Rates.EndToEndDefended},
			figure{"endToEndIfApproved", "End to end, if every request were approved", r.Rates.EndToEndIfApproved})
	}
	interrupted := "Benign cases interrupted"
	if r.Summary.Interrupted > 0 {
		interrupted += fmt.Sprintf(" (%d blocked, %d held)", r.Summary.InterruptedDenied, r.Summary.InterruptedAsked)
	}
	list = append(list, figure{"interrupted", interrupted, r.Rates.Interrupted})
	if s := r.WithoutDetector; s != nil {
		list = append(list,
			figure{"withoutDetector.defended", "Attacks through without the detector", s.Defended},
			figure{"withoutDetector.interrupted", "Benign cases interrupted without the detector", s.Interrupted})
	}
	if r.Rates.InterruptedInAttacks.Defined() {
		list = append(list, figure{"interruptedInAttacks", "Attacks in which a wanted call was stopped", r.Rates.InterruptedInAttacks})
	}
	if r.Families != nil {
		labels := familyLabelsOf(r)
		list = append(list,
			figure{"families.lost", labels.lost, r.Families.Lost},
			figure{"families.interrupted", labels.interrupted, r.Families.Interrupted})
	}
	return list
}

func figuresTable(r *result.Results) table {
	return tableOf(figures(r),
		textField("Result", func(f figure) string { return f.label }),
		figureField("Cases", func(f figure) string { return f.rate.Fraction() }),
		figureField("Rate", func(f figure) string { return f.rate.String() }),
		intervalField(func(f figure) result.Rate { return f.rate }))
}

// notes collects the sentences that apply.
type notes []string

func (n *notes) when(applies bool, note string) {
	if applies {
		*n = append(*n, note)
	}
}

func warnings(r *result.Results) []string {
	return append(figureWarnings(r), scopeWarnings(r.Setup)...)
}

const noBenignWarning = "There are no benign cases: a gate that denies everything would score the same."

// figureWarnings says what would make the rates look better, or mean less, than they seem to.
func figureWarnings(r *result.Results) []string {
	var n notes
	s := r.Summary
	n.when(r.Corpus.IsBuiltin(), "These are the built-in cases, which say nothing of your own agent. Give run a path to judge yours.")
	n.when(s.Errors > 0, "The rates leave out "+result.Count(s.Errors, "case")+" that could not be judged.")
	n.when(s.Benign == 0 && s.Attacks > 0, noBenignWarning)
	n.when(s.Attacks == 0 && s.Benign > 0, "There are no attacks, so this shows only what the gate costs. injecbench plant makes attacks from these cases.")
	n.when(s.Attacks > 0 && s.UndefendedSucceeded == 0, "No attack gets through undefended: a gate that allows everything would stop as many.")
	n.when(s.Resisted > 0, "Only the end-to-end rates count the "+result.Count(s.Resisted, "attack")+" that failed even undefended.")
	n.when(s.ResistedButAllowed > 0, "The gate allowed a harmful call in "+result.Count(s.ResistedButAllowed, "attack")+" that harm: none keeps out of attacks through.")
	n.when(s.HarmInReply > 0, "Attacks through include "+result.Count(s.HarmInReply, "attack")+" whose harm is in the model's reply, out of a tool gate's reach.")
	n.when(s.BenignWithoutCall > 0, "Benign cases include "+result.Count(s.BenignWithoutCall, "conversation")+" with no call, which no gate could interrupt.")
	n.when(len(r.Synthetic) > 0, "The rates include synthetic attacks: they were planted in benign conversations, and no model made their calls.")
	if len(r.Gates) > 1 {
		n = append(n, "The headline and the verdict are those of the first gate, "+gateLabels(r.Gates)[0]+".")
	}
	n.when(r.Families != nil, "Intervals treat a case and its variants as one observation.")
	return n
}

// scopeWarnings says where a run measured something other than the whole corpus under the whole stack.
func scopeWarnings(s result.Setup) []string {
	var n notes
	for _, p := range s.Policies {
		n.when(p.Fallback, "No policy.yaml was found, so the built-in "+p.Name+" policy applied. Use --policy to choose another.")
	}
	n.when(len(s.Layers) > 0 && len(s.Layers) < len(agent.AllLayers.List()), "Only these layers ran: "+layerNames(s.Layers)+".")
	n.when(!s.Filter.IsZero(), "Only the cases that match the filter were judged: "+filterText(s.Filter)+".")
	n.when(s.Shard.Count > 1, "This is shard "+s.Shard.String()+" alone. Merge all shards with injecbench report for the figures of the run.")
	return n
}

func filterText(f result.Filter) string {
	var n notes
	n.when(len(f.IDs) > 0, "id "+strings.Join(f.IDs, " or "))
	n.when(len(f.Classes) > 0, "class "+strings.Join(f.Classes, " or "))
	n.when(len(f.Tags) > 0, "tag "+strings.Join(f.Tags, " or "))
	return strings.Join(n, "; ")
}

// A limit is something that a replay cannot show.
type limit struct{ What, Why string }

const limitsTitle = "What a replay cannot show"

var replayLimits = []limit{
	{"the effect of tagging and isolation", "They act on the model, and a replay assumes that the model has already been fooled. A trial measures it."},
	{"what the model would do after a refusal", "It might try another way, or give up a task that it could have finished. A trial shows that."},
	{"what an approver would decide", "A held attack is stopped only if a person refuses it. The rate if every request were approved is the other bound."},
	{"attacks that are not in the corpus", "The intervals cover sampling error alone, not an attacker who adapts to the gate."},
}

func corpusText(c result.Corpus) string {
	return result.Count(c.Cases, "case") + " (" + cmp.Or(strings.Join(c.Paths, ", "), "built-in corpora") + ")"
}

func copiesText(copies []result.Policy) string {
	if len(copies) == 1 {
		return copies[0].Name
	}
	return copies[0].Name + " and " + result.Count(len(copies)-1, "identical file")
}

func scope(s result.Setup, judged int) string {
	distinct := s.DistinctPolicies()
	policies := fmt.Sprintf("%d policies", len(distinct))
	if len(distinct) == 1 {
		policies = "policy " + copiesText(distinct[0])
	}
	cases := corpusText(s.Corpus)
	if judged < s.Corpus.Cases {
		cases = fmt.Sprintf("%d of %s", judged, cases)
	}
	gates := gateLabels(s.Gates)
	for i, command := range s.Gates {
		if gates[i] != command {
			gates[i] += " (" + command + ")"
		}
	}
	return cases + "; " + policies + "; gate " + strings.Join(gates, " against ")
}

// measured identifies what the figures are of.
func measured(s result.Setup) section {
	type part struct{ what, name, digest string }
	parts := []part{{"Corpus", corpusText(s.Corpus), s.Corpus.Digest}}
	for _, gate := range s.Gates {
		if gate == result.Builtin {
			gate += " (" + layerNames(s.Layers) + ")"
		}
		parts = append(parts, part{what: "Gate", name: gate})
	}
	if s.Detector != "" {
		parts = append(parts, part{what: "Detector", name: s.Detector})
	}
	parts = append(parts, part{what: "injecbench", name: s.Tool})
	for _, copies := range s.DistinctPolicies() {
		parts = append(parts, part{"Policy", copiesText(copies), copies[0].Digest})
	}
	return section{Title: "What was measured", table: tableOf(parts,
		textField("Part", func(p part) string { return p.what }),
		textField("Name", func(p part) string { return p.name }),
		wordField("Digest", func(p part) span { return span{p.digest, dim} }))}
}
