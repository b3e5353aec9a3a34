package pathrule_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

func TestWidenLosesNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(pieces ...string) string {
		var b strings.Builder
		for range 1 + random.IntN(4) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	matched := 0
	for range 100000 {
		glob := draw("a", "b", "/a", "?", "*a", "**/", "/**b", "[ab]", "[!a]", "[a,]", "[{]", "{a,b}", "{a,{b,ab}}", "{a/b,b}", "{[ab],b}", `\[`)
		name := draw("a", "b", "a", "b", "/a", "/b", ",", "{", "[")
		if !doublestar.MatchUnvalidated(glob, name) {
			continue
		}
		matched++
		if wide := pathrule.Widen(glob); !doublestar.MatchUnvalidated(wide, name) {
			t.Fatalf("%q matches %q, and %q does not", glob, name, wide)
		}
	}
	if matched < 1000 {
		t.Errorf("only %d pairs matched", matched)
	}
}
