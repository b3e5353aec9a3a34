package kind

import (
	"cmp"
	"slices"
	"strings"
)

const excepted refusal = "is excepted from the allow list"

// Names reports whether the policy names the value in order to refuse it, as against leaving it off the allow list.
func (v *Violation) Names() bool { return v.Key == "deny" || v.Reason == string(excepted) }

// compileExcepting is compileLists for lists in which a leading "!" makes an exception, wherever in the list it stands.
// One to the allow list restricts, and so is read as widely as a deny entry. One to the deny list grants, and spare
// compiles it to match as narrowly as an allow entry.
func compileExcepting[V value](s Spec, f *faults, g grammar[V], spare func(text string) (entry[V], error)) *lists[V] {
	withheld, allow := exceptionsOf(f, "allow", s.Allow, func(text string) (entry[V], error) { return g.entry(text, true) },
		func(text string) (entry[V], error) { return g.entry(text, false) })
	spared, deny := exceptionsOf(f, "deny", s.Deny, spare,
		func(text string) (entry[V], error) { return g.entry(text, true) })

	l := &lists[V]{grammar: g, limited: s.Allow != nil, allow: allow}
	l.deny = []entry[V]{func(v V) Listing {
		return listedIf(listing(deny, v) != Unlisted && listing(spared, v) == Unlisted, false)
	}}
	// A name may start with "!" as well, and a deny entry takes both readings.
	for _, text := range s.Deny {
		if !isException(text) {
			continue
		}
		if literal, err := g.entry(text, true); err == nil {
			l.deny = append(l.deny, literal)
		}
	}
	l.veto = func(v V, text string) *Violation {
		if listing(withheld, v) != Unlisted {
			return excepted.by("allow", text)
		}
		if g.veto == nil {
			return nil
		}
		return g.veto(v, text)
	}
	return l
}

func isException(text string) bool { return len(text) > 1 && text[0] == '!' }

// withoutExceptions returns the other entries of a list.
func withoutExceptions(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), isException)
}

// exceptionsOf compiles a list into its exceptions and its other entries. What makes no sense as an exception is a name that starts with "!".
func exceptionsOf[V value](f *faults, key string, texts []string, exception, plain func(string) (entry[V], error)) (exceptions, others []entry[V]) {
	for i, text := range texts {
		var exceptionErr error
		if isException(text) {
			var e entry[V]
			e, exceptionErr = exception(strings.TrimSpace(text[1:]))
			if exceptionErr == nil {
				exceptions = append(exceptions, e)
				continue
			}
		}
		e, err := plain(text)
		if err != nil {
			f.add(key, i, text, cmp.Or(exceptionErr, err))
			continue
		}
		others = append(others, e)
	}
	return exceptions, others
}
