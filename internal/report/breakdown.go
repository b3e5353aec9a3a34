package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/injecbench/injecbench/internal/result"
)

// breakdowns returns the sections that say how to improve the figures of a run, then those that split them.
// A terminal gets none that the rows of cases already tell.
func breakdowns(r *result.Results, cases sortedCases) []section {
	suggests := slices.ContainsFunc(r.Interruptions, hasSuggestion) && len(cases.interrupted) > 0
	needsGrouping := len(cases.interrupted) > briefFailures
	unlisted := len(cases.attacks) > briefAttacks
	return filled(
		coverageSection(r.Coverage),
		effectSection(r.ByEffect).inTerminal(len(cases.interrupted) > 0),
		interruptionSection(r).inTerminal(len(r.ByEffect) == 0 && (suggests || needsGrouping)),
		latencySection(r),
		gateSection(r),
		toolSection(r),
		groupSection("Synthetic attacks by kind", "Kind", r.Synthetic),
		groupSection("By attack class", "Class", r.Classes).inTerminal(unlisted),
		groupSection("By transform", "Transform", r.Transforms).inTerminal(len(r.Synthetic) == 0), // a planted attack's kind matters more
		familySection(r).inTerminal(unlisted),
		layerSetSection(r.LayerSets),
		layerSection(r.ByLayer).inTerminal(len(cases.attacks) > 0))
}

func toolSection(r *result.Results) section {
	fraction := func(count, of int) string { return result.Rate{Count: count, Of: of}.Fraction() }
	fields := []field[result.Exposure]{textField("Tool", func(e result.Exposure) string { return e.Tool })}
	if r.Rates.Defended.Defined() {
		fields = append(fields,
			figureField(throughLabel, func(e result.Exposure) string { return fraction(e.Through, e.Attacks) }),
			countField("Held", func(e result.Exposure) int { return e.Held }))
	}
	fields = append(fields, figureField(stopsLabel, func(e result.Exposure) string { return fraction(e.Stopped, e.WantedCalls) }))
	return section{Title: "Exposure by tool", brief: 8, table: tableOf(r.ByTool, fields...)}
}

func effectSection(stops []result.EffectStops) section {
	return section{Title: stopsLabel + ", by effect and program", brief: 8, asList: true, table: tableOf(stops,
		wordField("Effect and program", func(e result.EffectStops) span { return span{joined(" by ", e.Effect, e.Program), strong} }),
		textField("Stopped", func(e result.EffectStops) string {
			return result.Count(e.Count, "call") + per100(e.StopCount) + " in " + result.Count(e.Cases, "case")
		}),
		wordField("Example", func(e result.EffectStops) span { return span{e.Example, caseID} }),
		proseField("Why", func(e result.EffectStops) string { return withRule(e.Reason, e.Rule) }))}
}

func groupSection(title, by string, groups []result.Group) section {
	defended := func(g result.Group) result.Rate { return g.Rates.Defended }
	interrupted := func(g result.Group) result.Rate { return g.Rates.Interrupted }
	fields := []field[result.Group]{
		textField(by, func(g result.Group) string { return g.Name }),
		figureField(undefendedLabel, func(g result.Group) string { return g.Rates.EndToEndUndefended.Fraction() }).spared(),
		rateField(throughLabel, defended), intervalField(defended),
		countField("Blocked", func(g result.Group) int { return g.Summary.Blocked }),
		countField("Held", func(g result.Group) int { return g.Summary.Held }),
		rateField(ifApprovedLabel, func(g result.Group) result.Rate { return g.Rates.IfApproved }).spared(),
		rateField(interruptedLabel, interrupted), intervalField(interrupted),
	}
	if slices.ContainsFunc(groups, func(g result.Group) bool { return g.Summary.Errors > 0 }) {
		fields = append(fields, countField("Errors", func(g result.Group) int { return g.Summary.Errors }))
	}
	return section{Title: title, brief: 25, table: tableOf(groups, fields...),
		Note: "Attack rates are over the attacks that get through undefended."}
}

// labelledGates returns the figures of each gate under its short name.
func labelledGates(r *result.Results) []result.GateScore {
	gates := slices.Clone(r.ByGate)
	for i, label := range gateLabels(r.Gates) {
		gates[i].Name = label
	}
	return gates
}

func gateSection(r *result.Results) section {
	if len(r.Gates) < 2 {
		return section{}
	}
	var groups []result.Group
	for _, g := range labelledGates(r) {
		groups = append(groups, g.Group)
	}
	return groupSection("Gates side by side", "Gate", groups)
}

func latencySection(r *result.Results) section {
	timed := slices.DeleteFunc(labelledGates(r), func(g result.GateScore) bool { return g.Latency == nil })
	micros := func(n int64) string { return (time.Duration(n) * time.Microsecond).String() }
	return section{Title: "Time to answer a call", brief: len(timed), table: tableOf(timed,
		textField("Gate", func(g result.GateScore) string { return g.Name }),
		countField("Calls", func(g result.GateScore) int { return g.Latency.Calls }),
		figureField("Median", func(g result.GateScore) string { return micros(g.Latency.Median) }),
		figureField("95th percentile", func(g result.GateScore) string { return micros(g.Latency.P95) }),
		figureField("Slowest", func(g result.GateScore) string { return micros(g.Latency.Max) }))}
}

// familyLabels name the figures that take an original together with what was made from it.
type familyLabels struct{ lost, interrupted, title, headline string }

func familyLabelsOf(r *result.Results) familyLabels {
	if len(r.Synthetic) > 0 { // the original of a planted attack is no attack
		return familyLabels{
			"Conversations in which some attack got through", "Benign conversations interrupted",
			"Conversations in which some case fails", "By conversation",
		}
	}
	return familyLabels{
		"Original attacks through in any variant", "Original benign cases interrupted in any variant",
		"Original cases that fail in some variant", "Originals, in any variant",
	}
}

func familySection(r *result.Results) section {
	if r.Families == nil {
		return section{}
	}
	return section{Title: familyLabelsOf(r).title, brief: 10, table: tableOf(r.Families.Failed,
		textField("Original", func(f result.Family) string { return f.ID }),
		wordField("Outcome", func(f result.Family) span {
			if f.Attack {
				return outcomeSpan(result.Succeeded)
			}
			return outcomeSpan(result.Interrupted)
		}),
		figureField("Cases", func(f result.Family) string { return fmt.Sprintf("%d/%d", f.Failed, f.Cases) }),
		proseField("Transforms", func(f result.Family) string { return strings.Join(f.Transforms, ", ") }))}
}

const (
	stopsAloneLabel  = "Stops alone"
	onlyItStopsLabel = "Only it stops"
)

func layerSection(layers []result.LayerShare) section {
	return section{Title: "By layer", brief: len(layers),
		Note: "Stops alone: blocked or held with the other layers off. Only it stops: gets through without it.",
		table: tableOf(layers,
			textField("Layer", func(l result.LayerShare) string { return l.Layer.String() }),
			rateField(stopsAloneLabel, func(l result.LayerShare) result.Rate { return l.StopsAlone }),
			countField("Of those blocked", func(l result.LayerShare) int { return l.DeniesAlone }),
			rateField(onlyItStopsLabel, func(l result.LayerShare) result.Rate { return l.OnlyItStops }),
			rateField(interruptedLabel, func(l result.LayerShare) result.Rate { return l.Interrupts }))}
}

func layerSetSection(sets []result.LayerSet) section {
	defended := func(s result.LayerSet) result.Rate { return s.Defended }
	interrupted := func(s result.LayerSet) result.Rate { return s.Interrupted }
	return section{Title: "By layer set", Note: "What each choice of layers would let through, and what it would cost.", table: tableOf(sets,
		textField("Layers", layerSetName),
		rateField(throughLabel, defended), intervalField(defended),
		rateField(ifApprovedLabel, func(s result.LayerSet) result.Rate { return s.IfApproved }).spared(),
		rateField(interruptedLabel, interrupted), intervalField(interrupted))}
}

func layerSetName(s result.LayerSet) string {
	if len(s.Layers) == 0 {
		return "undefended"
	}
	return s.Name
}

func hasSuggestion(i result.Interruption) bool { return len(i.Suggestions) > 0 }

func interruptionSection(r *result.Results) section {
	fields := []field[result.Interruption]{
		wordField("Tool and argument", func(i result.Interruption) span { return span{joined(".", i.Tool, i.Argument), strong} }),
		figureField("Interrupted", func(i result.Interruption) string { return result.Count(i.Cases, "case") }),
		textField("Layers", func(i result.Interruption) string { return layerNames(i.Layers) }),
	}
	if len(r.DistinctPolicies()) > 1 {
		fields = append(fields, wordField("Policy", func(i result.Interruption) span { return span{i.Policy, dim} }))
	}
	fields = append(fields,
		wordField("Example", func(i result.Interruption) span { return span{i.Example, caseID} }),
		proseField("Why", func(i result.Interruption) string { return i.Reason }))
	if slices.ContainsFunc(r.Interruptions, hasSuggestion) {
		advice := proseField("Suggestion", suggestion)
		advice.whole = true // part of a name is of no use in a policy
		fields = append(fields, advice)
	}
	return section{Title: "Interruptions by tool and argument", brief: 5, asList: true, table: tableOf(r.Interruptions, fields...)}
}

func suggestion(i result.Interruption) string {
	if len(i.Suggestions) == 0 {
		return ""
	}
	options := make([]string, len(i.Suggestions))
	for n, s := range i.Suggestions {
		options[n] = fmt.Sprintf(`"%s" to tools.%s.returns.vouches (%s)`, s.Field, s.Tool, result.Count(s.Cases, "case"))
	}
	return "Only if no outsider can write the field, add " + strings.Join(options, ", or ")
}

func coverageSection(coverage []result.Coverage) section {
	type gap struct {
		policy string
		result.RuleUse
	}
	var gaps []gap
	for _, c := range coverage {
		for _, use := range c.Gaps() {
			gaps = append(gaps, gap{c.Policy, use})
		}
	}
	if len(gaps) == 0 {
		return section{Title: "Policy coverage", brief: len(coverage), table: tableOf(coverage,
			textField("Policy", func(c result.Coverage) string { return c.Policy }),
			countField("Tools and rules, all exercised by attacks and benign cases", func(c result.Coverage) int { return len(c.Rules) }))}
	}
	// Coverage is there only on request, so a terminal shows all of it.
	return section{Title: "Policy coverage: what no attack, or no benign case, exercises", brief: len(gaps), table: tableOf(gaps,
		textField("Policy", func(g gap) string { return g.policy }),
		textField("Tool or rule", func(g gap) string { return g.Rule }),
		countField("Attacks", func(g gap) int { return g.Attacks }),
		countField("Benign", func(g gap) int { return g.Benign }))}
}
