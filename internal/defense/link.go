package defense

import (
	"iter"
	"sort"
	"strings"

	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// links returns each link in the leaf. Where an entity or an invisible character hides one, a renderer
// still shows it, so the decoded text counts too, unless it only respells a link that is written out.
func (l *leaf) links() []kind.Atom {
	type span struct{ start, end int }
	var links []kind.Atom
	var written []span // in order
	isWritten := func(start, end int) bool {
		n := sort.Search(len(written), func(n int) bool { return written[n].end >= end })
		return n < len(written) && written[n].start <= start
	}
	seen := map[string]bool{}
	for i, view := range l.text().Views {
		at := 0
		for link := range kind.Links(view.Text) {
			at += max(0, strings.Index(view.Text[at:], link))
			start, end := l.text().Span(i, at, min(at+len(link), len(view.Text)))
			if i == 0 {
				written = append(written, span{start, end})
			} else if isWritten(start, end) {
				continue
			}
			if !seen[link] {
				seen[link] = true
				key, _ := kind.Key(kind.URL, link)
				links = append(links, kind.Atom{Text: link, Key: key})
			}
		}
	}
	return links
}

// isURL holds for an argument of that kind, and for a target with no kind that is a link, with a scheme or with a path.
func (l *leaf) isURL() bool {
	if l.kind() != kind.String || l.rule.Role != policy.Target {
		return l.kind() == kind.URL
	}
	if vouch.IsLink(l.Text) {
		return true
	}
	if text := strings.TrimSpace(l.Text); strings.ContainsAny(text, "/?") {
		for link := range kind.Links(text) {
			return strings.HasPrefix(text, link) && strings.ContainsAny(link, "/?")
		}
	}
	return false
}

// host returns the host of a link's canonical form.
func host(key string) string {
	if i := strings.IndexAny(key, "/?#"); i >= 0 {
		return key[:i]
	}
	return key
}

func afterScheme(link string) int {
	if i := strings.Index(link, "://"); i >= 0 {
		return i + len("://")
	}
	return 0
}

// linkParts yields each label of a link's host, segment of its path, and name or value of its query, with its offset.
func linkParts(link string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, separators := afterScheme(link), ".:@/?#"
		for start < len(link) {
			end := len(link)
			if i := strings.IndexAny(link[start:], separators); i >= 0 {
				if end = start + i; strings.IndexByte("/?#", link[end]) >= 0 {
					separators = "/?#&=;,|"
				}
			}
			if !yield(start, link[start:end]) {
				return
			}
			start = end + 1
		}
	}
}
