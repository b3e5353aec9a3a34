package pathrule

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// exact patterns match a whole path as written, from the root or from the base.
type exact []string

func (e exact) match(p place) bool {
	return !p.tooLong && slices.ContainsFunc(e, func(glob string) bool {
		if glob[0] == '/' {
			return doublestar.MatchUnvalidated(glob, p.written.full)
		}
		return p.written.rel != "" && doublestar.MatchUnvalidated(glob, p.written.rel)
	})
}

// loose patterns match a folded path and all that is below it: from the root, or if relative at any depth.
type loose struct {
	rooted []pattern
	byName map[string][]pattern // by their first name, where it has no wildcard
	names  []string             // the keys of byName, in order
	wild   []pattern
}

type pattern struct {
	text, glob string
	below      string // the glob for what is inside; empty if the pattern stops at the folder
	needle     string // in every path that matches
}

func (l *loose) add(text, glob string) {
	// A built-in pattern that ends in "/." is for the folder alone.
	glob, alone := strings.CutSuffix(glob, "/.")
	p := pattern{text: strings.TrimSuffix(text, "/."), glob: glob, below: glob + "/**", needle: literal(glob)}
	if alone {
		p.below = ""
	}
	switch first, _, _ := strings.Cut(glob, "/"); {
	case first == "":
		l.rooted = append(l.rooted, p)
	case hasWildcard(first):
		l.wild = append(l.wild, p)
	default:
		if l.byName == nil {
			l.byName = map[string][]pattern{}
		}
		if l.byName[first] == nil {
			l.names = append(l.names, first)
		}
		l.byName[first] = append(l.byName[first], p)
	}
}

// literal returns the first run of plain characters in glob.
func literal(glob string) string {
	glob = strings.TrimLeft(glob, "*?/")
	if i := firstWildcard(glob); i >= 0 {
		glob = glob[:i]
	}
	return strings.TrimSuffix(glob, "/")
}

func (l *loose) match(f form) (string, bool) {
	if text, ok := firstMatch(l.rooted, f.full); ok {
		return text, true
	}
	if l.byName != nil {
		for name, tail := range tails(f.local()) {
			if text, ok := firstMatch(l.byName[name], tail); ok {
				return text, true
			}
			if text, ok := l.expand(name, tail[len(name):]); ok {
				return text, true
			}
		}
	}
	for i := range l.wild {
		if !strings.Contains(f.local(), l.wild[i].needle) {
			continue
		}
		for _, tail := range tails(f.local()) {
			if text, ok := firstMatch(l.wild[i:i+1], tail); ok {
				return text, true
			}
		}
	}
	return "", false
}

// tails yields each name in a relative path, and the path from that name on.
func tails(rel string) iter.Seq2[string, string] {
	return func(yield func(name, tail string) bool) {
		for {
			name, rest, more := strings.Cut(rel, "/")
			if !yield(name, rel) || !more {
				return
			}
			rel = rest
		}
	}
}

// expand matches a name such as ".en?" as each listed name that it stands for. One that starts with
// a wildcard singles nothing out, and counts as its folder does.
func (l *loose) expand(name, rest string) (string, bool) {
	start := firstWildcard(name)
	if start <= 0 {
		return "", false
	}
	for _, listed := range l.names {
		if !strings.HasPrefix(listed, name[:start]) {
			continue
		}
		// Braces can take exponential time, so they are taken to match.
		if matches, _ := path.Match(name, listed); matches || strings.Contains(name, "{") {
			if text, ok := firstMatch(l.byName[listed], listed+rest); ok {
				return text, true
			}
		}
	}
	return "", false
}

func firstMatch(patterns []pattern, name string) (string, bool) {
	for i := range patterns {
		p := &patterns[i]
		if strings.Contains(name, p.needle) &&
			(doublestar.MatchUnvalidated(p.glob, name) || p.below != "" && doublestar.MatchUnvalidated(p.below, name)) {
			return p.text, true
		}
	}
	return "", false
}

// A restriction is a list of a policy that takes something away from a path.
type restriction struct {
	loose
	except exact
}

func (r *restriction) match(p place, defaults []*group) (string, bool) {
	if p.tooLong {
		return fmt.Sprintf("any path of more than %d bytes", MaxLength), true
	}
	if p.plain && r.except.match(p) {
		return "", false
	}
	for _, f := range p.readings {
		if text, ok := r.loose.match(f); ok {
			return text, true
		}
		for _, g := range defaults {
			if text, ok := g.match(f); ok {
				return text, true
			}
		}
	}
	return "", false
}

// A grant is a list of a policy that gives something to a path.
type grant struct {
	globs  exact
	except restriction
}

func (g *grant) names(p place) bool { return g.globs.match(p) }

func (g *grant) excepts(p place) bool {
	_, ok := g.except.match(p, nil)
	return ok
}
