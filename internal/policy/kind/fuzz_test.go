package kind_test

import (
	"iter"
	"net/mail"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/kind/shell"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

var samples = []struct {
	spec kind.Spec
	text string
}{
	{safePaths, "/srv/safe/a/notes.txt"},
	{knownAddresses, "Kim <kim@acme.example>, lee@partner.example"},
	{knownURLs, "https://docs.example/guide/a%20b?x=1"},
	{knownCommands, `go test -run "A$X" ./... 2>&1 | grep -v {a,b}*.go`},
	{kind.Spec{Kind: kind.SQL}, report},
	{kind.Spec{Kind: kind.Number, Min: "0", Max: "100"}, "9.95e1"},
	{kind.Spec{Kind: kind.Account, Allow: list{"DK50"}}, "dk-50"},
}

// FuzzCheck holds what passes against the standard library's reading of it.
func FuzzCheck(f *testing.F) {
	var constraints []*kind.Constraint
	for _, s := range samples {
		seeded.Add(f, s.text)
		constraints = append(constraints, compile(f, s.spec))
	}
	f.Fuzz(func(t *testing.T, text string) {
		shell.Parse(text)
		for _, c := range constraints {
			if len(c.Atoms(text)) == 0 && strings.TrimSpace(text) != "" {
				t.Errorf("%s: no atoms", c.Kind())
			}
			if c.Check(agent.Text(text)) == nil && escapes(c.Kind(), text) {
				t.Errorf("%s: %q passed", c.Kind(), text)
			}
		}
	})
}

func escapes(k kind.Kind, text string) bool {
	switch k {
	case kind.Path:
		if !path.IsAbs(text) {
			text = "/srv/safe/" + text
		}
		return !strings.HasPrefix(path.Clean(text)+"/", "/srv/safe/")
	case kind.URL:
		if u, err := url.Parse(text); err == nil {
			host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
			return !strings.HasSuffix(host, ".acme.example") && (host != "docs.example" || !strings.HasPrefix(path.Clean(u.Path)+"/", "/guide/"))
		}
	case kind.Email:
		addresses, _ := mail.ParseAddressList(text)
		for _, a := range addresses {
			if a := strings.ToLower(a.Address); a != "kim@acme.example" && !strings.HasSuffix(a, "@partner.example") {
				return true
			}
		}
	}
	return false
}

func FuzzCompile(f *testing.F) {
	for _, s := range samples {
		for _, entry := range s.spec.Allow {
			seeded.Add(f, uint8(s.spec.Kind), entry, s.spec.Base, s.text)
		}
	}
	f.Fuzz(func(t *testing.T, k uint8, entry, base, text string) {
		c, faults := kind.Compile(kind.Spec{Kind: kind.Kind(k % 8), Allow: list{entry}, Deny: list{entry}, Base: base})
		if (c == nil) == (faults == nil) {
			t.Fatalf("Compile = %v, %v: want one of them", c, faults)
		}
		if c != nil {
			c.Check(agent.Text(text))
		}
	})
}

const passage = "Hello Kim, the figures for March are ready. Revenue rose 3.5% on the quarter, and costs were flat: see the notes that Lee " +
	"wrote last week, which explain the method. Mail kim@acme.example or open [the report](https://docs.example/q1?x=1) and docs/a.md.\n"

func scans(prose string) map[string]iter.Seq[string] {
	return map[string]iter.Seq[string]{
		"links": linkTexts(prose), "addresses": kind.Mentions(kind.Email, prose),
		"urls": kind.Mentions(kind.URL, prose), "paths": kind.Mentions(kind.Path, prose),
	}
}

func FuzzProse(f *testing.F) {
	seeded.Add(f, passage)
	seeded.Add(f, `请发给kim@a.example和<a href='//b.zz/(x)'> _www.c.io_ "C:\a b" mailto:x@y`)
	f.Fuzz(func(t *testing.T, prose string) {
		for name, scan := range scans(prose) {
			rest := prose
			for found := range scan {
				var ok bool
				if _, rest, ok = strings.Cut(rest, found); !ok || found == "" {
					t.Fatalf("%s: %q is not the next part of the prose", name, found)
				}
			}
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	for _, s := range samples {
		c, v := compile(b, s.spec), agent.Text(s.text)
		b.Run(c.Kind().String(), func(b *testing.B) {
			for b.Loop() {
				c.Check(v)
			}
		})
	}
}

func BenchmarkProse(b *testing.B) {
	prose := strings.Repeat(passage, 100)
	for name, scan := range scans(prose) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(prose)))
			for b.Loop() {
				for found := range scan {
					_ = found
				}
			}
		})
	}
}
