package yamldoc_test

import (
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/x/yamldoc"
)

func TestMerge(t *testing.T) {
	const base = "t:\n  a: 1\n  b: 2\n"
	for _, tt := range []struct{ name, theirs, next, want, proposed string }{
		{"untouched lines change", base, "t:\n  a: 5 # new\n  c: 3\nu: 4\n", "t:\n  a: 5 # new\n  c: 3\nu: 4\n", ""},
		{"their value", "t:\n  a: 9\n  b: 2\n", "t:\n  a: 5\n  b: 6\n", "t:\n  a: 9\n  b: 6\n", "t.a"},
		{"their value, with nothing new", "t:\n  a: 9\n  b: 2\n", base, "t:\n  a: 9\n  b: 2\n", ""},
		{"their removal", "t:\n  b: 2\n", "t:\n  a: 5\n  b: 2\n", "t:\n  b: 2\n", "t.a"},
		{"their addition", base + "  z: 0\n", "t:\n  a: 1\n", "t:\n  a: 1\n  z: 0\n", ""},
		{"their comments", "# top\nt:\n\n  # why\n  a: 1\n  b: 2 # so\n", "t:\n  a: 5\n", "# top\nt:\n\n  # why\n  a: 1\n  b: 2 # so\n", "t.a"},
		{"their indent and line ends", "t:\r\n    a: 1\r\n    b: 2", base + "  c:\n    d: 3\n", "t:\r\n    a: 1\r\n    b: 2\r\n    c:\r\n      d: 3\r\n", ""},
		{"their anchor", "t: &x\n  a: 1\n  b: 2\nu: *x\n", "t:\n  a: 5\n  b: 2\n", "t: &x\n  a: 1\n  b: 2\nu: *x\n", "t"},
		{"all on one line", "{t: {a: 1}}\n", base, "{t: {a: 1}}\n", ""},
		{"a change that is not valid", base, "t:\n  a: invalid\n  b: 6\n", "t:\n  a: 1\n  b: 6\n", "t.a"},
		{"a mapping that keeps its members", base, "u: 4\n", base + "u: 4\n", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got, changes := yamldoc.Merge{
				Base: base, Theirs: tt.theirs, Next: tt.next,
				Valid: func(text string) bool { return !strings.Contains(text, "invalid") },
				Keeps: func(place []string) bool { return place == nil },
			}.Do()
			proposed := ""
			for _, c := range changes {
				if !c.Made {
					proposed += strings.Join(c.Place, ".")
				}
			}
			if got != tt.want || proposed != tt.proposed {
				t.Errorf("got %q with %q proposed, want %q with %q", got, proposed, tt.want, tt.proposed)
			}
		})
	}
}
