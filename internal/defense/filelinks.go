package defense

import (
	"path"
	"strings"

	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy/kind"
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
	if path.Base(file) == "go.mod" {
		c.noteModule(path.Dir(file), content)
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

func (c *Conversation) noteModule(folder, goMod string) {
	for line := range strings.Lines(goMod) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
			if c.modules == nil {
				c.modules = map[string]string{}
			}
			c.modules[folder] = strings.Trim(words[1], `"`)
			return
		}
	}
}

// isOwnPackage reports whether link is an import path in the module of a Go file. It then names a folder
// beside the file, whoever chose the module's name.
func (c *Conversation) isOwnPackage(file, link string) bool {
	if path.Ext(file) != ".go" || path.Clean(link) != link {
		return false
	}
	for folder := path.Dir(file); folder != file; file, folder = folder, path.Dir(folder) {
		if module, ok := c.modules[folder]; ok {
			return strings.HasPrefix(link+"/", module+"/")
		}
	}
	return false
}

// isBare holds for a link that source code may mean as something else: an import path, or a field such as request.app.
func isBare(link string) bool {
	return !vouch.IsLink(link) && !strings.HasPrefix(link, "/") && !strings.ContainsAny(link, `:@?#&%\`)
}

// belongsInFile reports whether a link in the one file that the call writes is no new target: the file already
// holds it, or it is bare, and stood in a file of the same type, is a package of the file's own module, or is a
// dotted name that no outsider wrote.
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
	ext := path.Ext(file)
	if inSameType := ext != "" && j.quoted[fileLink{ext, link.Key}]; inSameType || j.isOwnPackage(file, link.Text) {
		return true
	}
	if strings.Contains(link.Text, "/") || j.unread > 0 {
		return false
	}
	_, traced := j.sources.indexes(isOutside).value(trace.Decode(link.Text))
	return !traced
}
