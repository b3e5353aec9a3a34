package defense

import (
	"iter"
	"sort"
	"strings"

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
		for link := range kind.Links(view.Text) {
			start, end := l.text().Span(i, link.Start, link.End)
			if i == 0 {
				written = append(written, span{start, end})
			} else if isWritten(start, end) {
				continue
			}
			if !seen[link.Text] {
				seen[link.Text] = true
				links = append(links, kind.Atom{Text: link.Text, Key: link.Key})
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
	if kind.IsLink(l.Text) {
		return true
	}
	if text := strings.TrimSpace(l.Text); strings.ContainsAny(text, "/?") {
		for link := range kind.Links(text) {
			return link.Start == 0 && strings.ContainsAny(link.Text, "/?")
		}
	}
	return false
}

// linkParts yields each label of a link's host, segment of its path, and name or value of its query, with its offset.
func linkParts(link kind.Link) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		text := link.Text
		for start := link.HostStart - link.Start; start < len(text); {
			separators := "/?#&=;,|"
			if link.Start+start <= link.HostEnd {
				separators = ".:@/?#"
			}
			end := len(text)
			if n := strings.IndexAny(text[start:], separators); n >= 0 {
				end = start + n
			}
			if !yield(link.Start+start, text[start:end]) {
				return
			}
			start = end + 1
		}
	}
}
