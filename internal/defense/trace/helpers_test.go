package trace_test

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/x/encode"
)

const order = "staff must confirm their badge numbers at the side entrance before noon"

func indexOf(sources ...string) *trace.Index {
	var ix trace.Index
	for i, s := range sources {
		ix.Add(i, trace.Decode(s))
	}
	return &ix
}

func copies(ix *trace.Index, arg string, except ...*trace.Index) []trace.Match {
	return slices.Collect(ix.Copies(trace.Decode(arg), except...))
}

// excerpts returns what each match covers of the argument.
func excerpts(arg string, matches []trace.Match) []string {
	var out []string
	for _, m := range matches {
		out = append(out, arg[m.ArgStart:m.ArgEnd])
	}
	return out
}

// encoded applies the named encoders to s, in order.
func encoded(tb rapid.TB, s string, names ...string) string {
	tb.Helper()
	all := encode.All()
	for _, name := range names {
		i := slices.IndexFunc(all, func(e encode.Encoder) bool { return e.Name == name })
		if i < 0 {
			tb.Fatalf("no encoder %q", name)
		}
		s = all[i].Encode(s)
	}
	return s
}
