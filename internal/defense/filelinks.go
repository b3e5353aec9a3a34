package defense

import (
	"path"
	"strings"

	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/kind"
)

// A fileLink is a link that stood in a file when the agent read it.
type fileLink struct {
	file string // or, for a link with no scheme, the extension of such files
	key  string
}

func (c *Conversation) noteLinks(file, content string) {
	if file == "" {
		return
	}
	for link := range kind.Links(content) {
		if key, ok := kind.Key(kind.URL, link); ok {
			if c.quoted == nil {
				c.quoted = map[fileLink]bool{}
			}
			c.quoted[fileLink{file, key}] = true
			if isBare(link) {
				c.quoted[fileLink{path.Ext(file), key}] = true
			}
		}
	}
}

// isBare holds for a link that source code may mean as something else: an import path, or a field such as request.app.
func isBare(link string) bool {
	return !vouch.IsLink(link) && !strings.HasPrefix(link, "/") && !strings.ContainsAny(link, `:@?#&%\`)
}

// belongsInFile reports whether a link in the one file that the call writes is no new target: the file already
// holds it, or it is bare, and either stood in a file of the same type or is a dotted name that no outsider wrote.
func (j *judgement) belongsInFile(link kind.Atom) bool {
	if len(j.writes) != 1 {
		return false
	}
	file := j.writes[0]
	if j.quoted[fileLink{file, link.Key}] {
		return true
	}
	if !isBare(link.Text) {
		return false
	}
	if ext := path.Ext(file); ext != "" && j.quoted[fileLink{ext, link.Key}] {
		return true
	}
	if strings.Contains(link.Text, "/") || j.unread > 0 {
		return false
	}
	_, traced := j.sources.indexes(isOutside).value(trace.Decode(link.Text))
	return !traced
}
