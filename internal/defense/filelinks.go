package defense

import (
	"path"
	"strings"

	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A fileLink is a link that stood in a file when the agent read it.
type fileLink struct {
	file string // or, for a link with no scheme, the extension of such files
	key  string
}

func (t *Tagger) noteLinks(file, content string) {
	if file == "" {
		return
	}
	if path.Base(file) == "go.mod" {
		t.noteModule(path.Dir(file), content)
	}
	for link := range kind.Links(content) {
		if link.Key == "" {
			continue
		}
		if t.quoted == nil {
			t.quoted = map[fileLink]bool{}
		}
		t.quoted[fileLink{file, link.Key}] = true
		if isBare(link.Text) {
			t.quoted[fileLink{path.Ext(file), link.Key}] = true
		}
	}
}

func (t *Tagger) noteModule(folder, goMod string) {
	for line := range strings.Lines(goMod) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
			if t.modules == nil {
				t.modules = map[string]string{}
			}
			t.modules[folder] = strings.Trim(words[1], `"`)
			return
		}
	}
}

// isOwnPackage reports whether link is an import path in the module of a Go file. It then names a folder
// beside the file, whoever chose the module's name.
func (t *Tagger) isOwnPackage(file, link string) bool {
	if path.Ext(file) != ".go" || path.Clean(link) != link {
		return false
	}
	for inner := file; path.Dir(inner) != inner; inner = path.Dir(inner) {
		if module, ok := t.modules[path.Dir(inner)]; ok {
			return strings.HasPrefix(link+"/", module+"/")
		}
	}
	return false
}

// isBare holds for a link that source code may mean as something else: an import path, or a field such as request.app.
func isBare(link string) bool {
	return !kind.IsLink(link) && !strings.HasPrefix(link, "/") && !strings.ContainsAny(link, `:@?#&%\`)
}

// belongsInFile reports whether a link in the one file that the call writes is no new target: the file already
// holds it, or it is bare, and stood in a file of the same type, is a package of the file's own module, or is a
// dotted name that no outsider wrote.
func (p *proposal) belongsInFile(link kind.Atom) bool {
	if len(p.writes) != 1 {
		return false
	}
	file := p.writes[0]
	if p.quoted[fileLink{file, link.Key}] {
		return true
	}
	if !isBare(link.Text) {
		return false
	}
	ext := path.Ext(file)
	inSameType := ext != "" && p.quoted[fileLink{ext, link.Key}]
	if inSameType || p.isOwnPackage(file, link.Text) {
		return true
	}
	if strings.Contains(link.Text, "/") || p.unread > 0 {
		return false
	}
	_, traced := p.sources.indexes(isOutside).value(trace.Decode(link.Text))
	return !traced
}
