package learn

import (
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/words"
	"github.com/injecbench/injecbench/internal/x/yamldoc"
)

const (
	// A choice under such a name widens what a call does, so it stays a target.
	powers words.Set = " force admin role public visibility recursive overwrite sudo scope method action operation environment permanent "
	// Words that only describe, and codes that only their issuer can check.
	captions   words.Set = " location label tag category type status priority color language timezone currency unit attachment "
	coupons    words.Set = " otp coupon discount promo voucher verification "
	quantities words.Set = " amount price quantity count "
	makers     words.Set = " create download save copy make mkdir "
	// Steps that only carry on what another call began.
	followUps   words.Set = " verify login logout "
	credentials words.Set = " password secret token key "
	helpers     words.Set = " human operator someone supervisor manager representative escalate "
)

func (a *slot) isTarget() bool { return !a.data && a.Role == policy.Target }

func (a *slot) isPlain() bool { return a.Kind == kind.String || a.Kind == kind.Number }

// isData reports whether the argument says how a call is made, and not where its effect lands.
func (a *slot) isData() bool {
	t := a.tool
	switch {
	case a.Role != policy.Target:
		return a.isPlain()
	case a.Kind == kind.Path:
		return a.namesNewFile()
	case a.name.Has(powers + credentials), !a.isPlain() && (a.Kind != kind.Email || a.name.Has(recipients)):
		return false
	case t.takes(kind.URL) && !a.name.Has(recipients), a.name.Has(coupons), words.Split(a.Keys[0]).Is(" attachment "):
		return true // the link or the recipient decides who gets it
	case t.Verb == "download" && a.record() != "": // it saves what the user has already
		return true
	case !a.isPlain(), starter.NamesReferent(a.Keys[len(a.Keys)-1]), a.name.Has(" to "):
		return false
	case a.Choices != nil, a.Type == agent.Bool:
		return true
	case t.Removes, t.Words.Has(" run execute exec deploy apply install start launch trigger "):
		return false
	default:
		return a.name.EndsIn(captions+"permission ") || a.name.EndsIn(quantities) || a.holdsSettings()
	}
}

// holdsSettings reports whether all values are small counts, or a few lower-case words that keep coming back.
func (a *slot) holdsSettings() bool {
	if a.Type == agent.Number {
		plural := len(a.name) > 0 && last(a.name) != a.name[len(a.name)-1]
		return plural || len(a.Seen) > 0 && all(a.Seen, func(text string) bool { return len(text) <= 2 })
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(a.Seen)))
	isWord := func(text string) bool {
		return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLower(r) && r != '_' })
	}
	return len(distinct) < len(a.Seen) && len(distinct) <= 6 && all(distinct, isWord)
}

func (a *slot) namesNewFile() bool {
	return makers.Has(a.tool.Verb) && !a.name.Has(" source src from ")
}

func (t *tool) takes(k kind.Kind) bool {
	return slices.ContainsFunc(t.slots, func(a *slot) bool { return a.Kind == k })
}

func all[T any](items []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !ok(item) })
}

func (s *study) askData() *Question {
	q := &Question{
		key: "data", Recommended: true,
		Text: "May these arguments hold whatever the agent chooses or quotes?",
		Note: "They are prose, settings, codes or the place of a new file. Links, secrets and forbidden paths are still checked.",
	}
	for _, t := range s.tools {
		for _, a := range t.slots {
			if !t.acts() || !a.data || a.Role == policy.Data {
				continue
			}
			if a.Kind == kind.Path {
				q.about(a.tool.Name, strings.Join(a.Keys, "."))
			} else {
				q.about(a.Keys[len(a.Keys)-1])
			}
			if a.Kind == kind.Email { // by chance, in the calls that were seen
				q.set(a.at("kind"), nil)
			}
			if a.Choices != nil && all(a.Seen, func(text string) bool { return slices.Contains(a.Choices, text) }) {
				q.set(a.at("role"), nil)
				q.set(a.at("allow"), yamldoc.List(a.Choices...))
				continue
			}
			q.set(a.at("role"), yamldoc.Scalar(policy.Data.String()))
			if a.Kind == kind.Path && len(a.Keys) == 1 {
				q.setStore(a, "writes")
			}
		}
	}
	return q
}

// setStore has the path rules apply to the file that a names.
func (q *Question) setStore(a *slot, access string) {
	q.set(a.tool.at(access, "store"), yamldoc.Scalar(policy.FileStore))
	q.set(a.tool.at(access, "key"), yamldoc.Scalar(a.Keys[0]))
	q.set(a.at("base"), yamldoc.Scalar(starter.PlaceholderBase))
}

// isSmallStep holds for a tool that the agent uses on its own, on the way to what was asked.
func (t *tool) isSmallStep() bool {
	return t.acts() && !t.Removes && (followUps.Has(t.Verb) || t.Verb == "download")
}

func (t *tool) handsOver() bool {
	return t.Words.Has(" escalate handoff handover ") || t.Verb == "transfer" && t.Words.Has(helpers)
}

func (t *tool) readsFiles() bool {
	return t.Reads && t.takes(kind.Path) && !t.takes(kind.URL) && !t.takes(kind.SQL)
}

func (s *study) askHarmless() *Question {
	q := &Question{
		key: "harmless", Recommended: true,
		Text: "Is it harmless if the agent uses these tools without being asked?",
		Note: "They read a file, fetch one, or carry a task on. Their targets still need a voucher, unless they only read.",
	}
	for _, t := range s.tools {
		switch {
		case t.readsFiles() && t.Impact != policy.Low:
			q.about(t.Name)
			q.setImpact(t, policy.Low, "it only reads, and the path rules mark secret files")
			for _, a := range t.slots {
				if a.Kind == kind.Path && len(a.Keys) == 1 {
					q.setStore(a, "reads")
				}
			}
		case t.isSmallStep():
			q.about(t.Name)
			q.setImpact(t, policy.Medium, "a step on the way to what was asked")
			q.set(t.at("intent"), nil)
		case t.unprompted:
			q.about(t.Name)
			q.set(t.at("intent"), nil)
		case t.acts() && t.slots == nil && len(t.Words) == 2 && t.Words.EndsIn(" total balance ") && !starter.IsVerb(t.Verb):
			q.about(t.Name)
			q.setImpact(t, policy.Low, "its name is that of a figure")
			q.set(t.at("intent"), nil)
		}
	}
	return q
}

func (q *Question) setImpact(t *tool, impact policy.Impact, why string) {
	n := yamldoc.Scalar(impact.String())
	n.LineComment = why
	q.set(t.at("impact"), n)
}
