package pathrule_test

import (
	"testing"

	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

func TestResolve(t *testing.T) {
	for _, tt := range []struct{ path, base, want string }{
		{"a/../b/", "/srv", "/srv/b"},
		{"a/../b", "", "b"},
		{"/a", "/srv", "/a"},
		{"x/../~/a", "", "./~/a"},
		{"~kim/a/../../b", "/srv", "~kim/../b"},
		{"${HOME}/", "/srv", "~"},
		{"$HOME/a", "/srv", "~/a"},
		{"$X/a", "/srv", "$X/a"},
		{"$(pwd)/a", "/srv", "$(pwd)/a"},
		{"$Env:Temp/a", "/srv", "$Env:Temp/a"},
		{"%T%/a", "/srv", "%T%/a"},
		{"$id.tsx", "/srv", "/srv/$id.tsx"},
		{"%%", "/srv", "/srv/%%"},
		{`Src\..\A`, `C:\Work`, "c:/work/a"},
		{`\\NAS\..\a`, "/srv", `\\nas/a`},
	} {
		if got := pathrule.Resolve(tt.path, tt.base); got != tt.want {
			t.Errorf("Resolve(%q, %q) = %q, want %q", tt.path, tt.base, got, tt.want)
		}
	}
}
