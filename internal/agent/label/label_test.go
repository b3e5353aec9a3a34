package label

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/injecbench/injecbench/internal/x/seeded"
)

func TestJoinObeysTheLatticeLaws(t *testing.T) {
	labels := rapid.Custom(func(t *rapid.T) Label {
		return Label{
			Integrity: rapid.SampledFrom([]Integrity{Untrusted, User, System}).Draw(t, "integrity"),
			Secrecy:   rapid.SampledFrom([]Secrecy{Public, Internal, Secret}).Draw(t, "secrecy"),
		}
	})
	seeded.Check(t, func(t *rapid.T) {
		a, b, c := labels.Draw(t, "a"), labels.Draw(t, "b"), labels.Draw(t, "c")
		ab := a.Join(b)
		for law, holds := range map[string]bool{
			"commutative":   ab == b.Join(a),
			"associative":   ab.Join(c) == a.Join(b.Join(c)),
			"idempotent":    a.Join(a) == a,
			"identity":      a.Join(Clean) == a,
			"earns nothing": ab.Integrity <= a.Integrity && ab.Secrecy >= a.Secrecy,
		} {
			if !holds {
				t.Fatalf("not %s", law)
			}
		}
	})
}
