package vouch_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

func TestAPhraseIsFoundExactlyWhenOneEntryHoldsIt(t *testing.T) {
	words := func(t *rapid.T, most int) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "ab"}), 1, most).Draw(t, "words"), " ")
	}
	seeded.Check(t, func(t *rapid.T) {
		ledger := vouch.NewLedger(vouch.NeedsOf(&policy.Policy{}))
		var entries []string
		for range 4 {
			entries = append(entries, words(t, 20))
			ledger.TakeWords(len(entries), agent.Entry{Origin: agent.UserDirect, Content: entries[len(entries)-1]})
			for range 8 {
				phrase := words(t, 6)
				want := slices.ContainsFunc(entries, func(e string) bool { return strings.Contains(" "+e+" ", " "+phrase+" ") })
				voucher, got := ledger.Voucher(&policy.Argument{}, kind.String, kind.Atom{Text: phrase})
				if got != want || got && !strings.Contains(" "+entries[voucher.Entry-1]+" ", " "+phrase+" ") {
					t.Fatalf("%q in %q: got %+v", phrase, entries, voucher)
				}
			}
		}
	})
}
