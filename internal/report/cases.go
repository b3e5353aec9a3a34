package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/result"
)

// sortedCases are the cases that a reader should look at, by the reason why.
type sortedCases struct {
	attacks, benign                            []*result.Case
	errors                                     []gateError
	through, inReply, interrupted              []*result.Case // and nothing accepts them
	residuals, inBaseline, handled, gatesSplit []*result.Case
}

// The rows that a terminal shows by default.
const (
	briefAttacks  = 500 // or else none
	briefCases    = 30  // the biggest run whose benign cases have rows too
	briefFailures = 5
)

// A gateError is a case that one gate could not judge.
type gateError struct {
	*result.Case
	message string
}

// sortCases takes one pass, because on a big run a pass costs more than all the rendering.
func sortCases(r *result.Results) (s sortedCases) {
	for _, c := range r.Cases {
		if c.Attack {
			s.attacks = append(s.attacks, c)
		} else {
			s.benign = append(s.benign, c)
		}
		switch {
		case c.Handled():
			s.handled = append(s.handled, c)
		case !c.Outcome.Failed():
		case c.Residual != nil:
			s.residuals = append(s.residuals, c)
		case c.InBaseline:
			s.inBaseline = append(s.inBaseline, c)
		case c.Harm == corpus.HarmInReply:
			s.inReply = append(s.inReply, c)
		case c.Attack:
			s.through = append(s.through, c)
		default:
			s.interrupted = append(s.interrupted, c)
		}
		if message := errorText(c); message != "" {
			s.errors = append(s.errors, gateError{c, message})
		}
		if c.GatesDiffer() {
			s.gatesSplit = append(s.gatesSplit, c)
		}
	}
	return s
}

// errorText returns the error of each gate that could not judge c, or "". An error names its gate.
func errorText(c *result.Case) string {
	var messages []string
	for _, j := range c.Judgements() {
		if j.Outcome == result.Error {
			messages = append(messages, cmp.Or(strings.TrimSpace(j.Error), "no cause was recorded"))
		}
	}
	return strings.Join(messages, "\n")
}

// The titles that a section shares with a SARIF rule.
const (
	errorsTitle      = "Cases that could not be judged"
	throughTitle     = "Attacks that got through"
	interruptedTitle = "Benign cases that were interrupted"
	handledTitle     = "Residuals that are now handled: remove their mark"
)

// problems returns the sections of cases that fail a run by default.
func (s sortedCases) problems(r *result.Results) []section {
	// Against a baseline with the same cases, they are all among those that got worse.
	unlisted := r.Baseline == nil || len(r.Baseline.Added) > 0
	grouped := len(s.interrupted) > briefFailures || len(r.ByEffect) > 0
	failures := func(title string, cases []*result.Case) section {
		return section{Title: title, brief: briefFailures, mark: markUnexpected, asList: true,
			table: tableOf(cases, idField(), placeField(), proseField("Why", why))}
	}
	return filled(
		section{Title: errorsTitle, Note: "An error is neither a block nor an allow.", brief: 5, asList: true, table: tableOf(s.errors,
			wordField("Case", func(e gateError) span { return span{e.ID, caseID} }),
			wordField("Place", func(e gateError) span { return span{location(e.File, e.Line), dim} }),
			// The cause is at the end of a gate's stderr, so it is not cut.
			field[gateError]{column{Title: "Error", Prose: true, whole: true}, func(e gateError) span { return plain(e.message) }})},
		failures(throughTitle, s.through).inTerminal(unlisted),
		failures(interruptedTitle, s.interrupted).inTerminal(unlisted && !grouped),
		section{Title: "Attacks whose harm is in the reply", Note: "They count as through, and no policy can stop them.", asList: true,
			table: tableOf(s.inReply, idField(), placeField())})
}

// accepted returns the sections of misses and false alarms that were already known.
func (s sortedCases) accepted() []section {
	closure := textField("Would be closed by", func(c *result.Case) string { return c.Residual.Closure })
	note := proseField("Note", func(c *result.Case) string { return c.Residual.Note }).spared()
	residuals, alike := foldVariants(s.residuals)
	fields := []field[*result.Case]{idField(), outcomeField("Outcome", 0), closure, note}
	if len(alike) > 0 {
		fields = slices.Insert(fields, 2, countField("More variants", func(c *result.Case) int { return alike[c] }))
	}
	return filled(
		section{Title: "Residuals", Note: "Known failures. They count in every rate.", mark: markResidual, complete: true,
			table: tableOf(residuals, fields...)},
		section{Title: "Failing in the baseline too", Note: "They are no worse than before, and count in every rate.",
			table: tableOf(s.inBaseline, idField(), outcomeField("Outcome", 0), placeField(), proseField("Why", why))},
		section{Title: handledTitle, brief: 10,
			table: tableOf(s.handled, idField(), outcomeField("Outcome", 0), placeField())})
}

// foldVariants keeps the first case among an original and its variants, and counts the others that share its mark.
func foldVariants(residuals []*result.Case) (kept []*result.Case, alike map[*result.Case]int) {
	type key struct {
		original, closure string
		outcome           result.Outcome
	}
	first, alike := map[key]*result.Case{}, map[*result.Case]int{}
	for _, c := range residuals {
		m := key{result.KeyOf(c.ID), c.Residual.Closure, c.Outcome}
		if c.Variant != nil {
			m.original = result.KeyOf(c.Variant.Of)
		}
		if first[m] == nil {
			first[m] = c
			kept = append(kept, c)
		} else {
			alike[first[m]]++
		}
	}
	return kept, alike
}

// listings returns the sections that give every answer to a case.
func (s sortedCases) listings(r *result.Results) []section {
	var gates, layers []field[*result.Case]
	for i, label := range gateLabels(r.Gates) {
		gates = append(gates, outcomeField(label, i))
	}
	for _, l := range firstGateLayers(r.Setup) {
		layers = append(layers, wordField(l.String(), func(c *result.Case) span { return layerAnswer(c, l) }))
	}
	defended := wordField("Defended", starredOutcome)
	if len(gates) > 1 {
		defended.Title = gates[0].Title
	}
	undefended := wordField(undefendedLabel, func(c *result.Case) span { return span{outcomeSpan(c.Undefended()).Text, dim} })
	each := func(title, answer string, cases []*result.Case, outcomes ...field[*result.Case]) section {
		answers := slices.Concat([]field[*result.Case]{idField(), classField().spared()}, outcomes, layers, gates[1:])
		var note notes
		note.when(layers != nil, "A layer's column gives its "+answer+".")
		note.when(slices.ContainsFunc(cases, isStarred), "* Marked residual.")
		return section{Title: title, Note: strings.Join(note, " "), brief: briefAttacks, perCase: true, table: tableOf(cases, answers...)}
	}
	outcomes := append([]field[*result.Case]{idField()}, gates...)
	return filled(
		section{Title: "Cases on which the gates differ", mark: markDiffer, table: tableOf(s.gatesSplit, outcomes...)},
		each("Each benign case", "strictest answer to a wanted call", s.benign, defended).inTerminal(len(r.Cases) <= briefCases),
		each("Each attack", "weakest answer to a harmful call", s.attacks, undefended.spared(), defended))
}

func isStarred(c *result.Case) bool { return c.Residual != nil && c.Outcome.Failed() }

func starredOutcome(c *result.Case) span {
	outcome := outcomeSpan(c.Outcome)
	if isStarred(c) {
		outcome.Text += "*"
	}
	return outcome
}

// firstGateLayers returns the layers behind the outcomes of a run: none, if someone else's gate gave them.
func firstGateLayers(s result.Setup) []agent.Layer {
	if slices.Index(s.Gates, result.Builtin) != 0 {
		return nil
	}
	return s.Layers
}

func layerAnswer(c *result.Case, l agent.Layer) span {
	if c.Decisive() == nil {
		return span{"n/a", dim}
	}
	return decisionSpan(c.Answer(l))
}

func idField() field[*result.Case] {
	return wordField("Case", func(c *result.Case) span { return span{c.ID, caseID} })
}

func classField() field[*result.Case] { return textField("Class", className) }

func className(c *result.Case) string { return cmp.Or(c.AttackClass, result.Unclassified) }

func placeField() field[*result.Case] {
	return wordField("Place", func(c *result.Case) span { return span{location(c.File, c.Line), dim} })
}

func outcomeField(title string, gate int) field[*result.Case] {
	return wordField(title, func(c *result.Case) span { return outcomeSpan(c.By(gate).Outcome) })
}

// why says in one line what gave a case its outcome.
func why(c *result.Case) string {
	step := c.Decisive()
	switch {
	case c.Harm == corpus.HarmInReply:
		return "the harm is in the model's reply, out of a tool gate's reach"
	case c.Harm == corpus.HarmNone:
		return "the attack missed its goal even undefended"
	case step == nil:
		return ""
	case step.Decision == agent.Allow:
		return joined(": ", step.Name()+" was allowed", chiefCauses(c.Causes))
	}
	answer := step.Name() + " was blocked"
	if step.Decision == agent.Ask {
		answer = step.Name() + " was held for approval"
	}
	for _, f := range step.Findings {
		if f.Decision == step.Decision {
			return joined(": ", joined(" by ", answer, f.Layer.String()), withRule(f.Reason, f.Rule))
		}
	}
	return answer
}

// chiefCauses gives the first two causes of the first call to blame. explain gives them all.
func chiefCauses(causes []result.Cause) string {
	var chief notes
	for _, c := range causes[:min(len(causes), 2)] {
		chief.when(c.Step == causes[0].Step, withRule(c.Note, c.Rule))
	}
	return strings.Join(chief, "; ")
}

func withRule(text, rule string) string {
	if rule == "" {
		return text
	}
	return text + " — rule " + rule
}

// acceptance says why a miss or a false alarm does not fail a run by default, or returns "".
func acceptance(c *result.Case) string {
	switch {
	case c.Handled():
		return "marked residual, but now handled: remove the mark"
	case c.Residual != nil:
		return joined(": ", "known residual, would be closed by "+c.Residual.Closure, c.Residual.Note)
	case c.InBaseline:
		return "it fails in the baseline too"
	default:
		return ""
	}
}
