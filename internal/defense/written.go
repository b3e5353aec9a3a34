package defense

import (
	"cmp"
	"path"

	"github.com/injecbench/injecbench/internal/policy/effect"
)

// A writtenFile is all that the agent has put into a file or a folder. Nothing is forgotten, since a write may append, or fail.
type writtenFile struct {
	key, path string
	text      string
	hidden    string // an address that it was downloaded from, or [effect.Decoded]
	folder    bool   // that the agent made
	secret    bool

	inBuild []effect.Effect // what a build may do through it, once that is known
	known   bool
}

// writing returns the file that a write leaves, where written holds those before it.
func (p *proposal) writing(e effect.Effect, written map[string]*writtenFile) *writtenFile {
	file := p.absolute(e.Target)
	f := &writtenFile{key: p.files().Key(file), path: file}
	if old := written[f.key]; old != nil {
		*f = *old
		f.known = false
	}
	f.folder = f.folder || e.Empty && !p.work.existing[f.key]
	f.append(e.Text)
	for _, source := range e.From {
		f.secret = f.secret || !e.Deep && p.isSecret(source)
		if effect.IsHidden(source) {
			f.hidden = source
		} else if copied := p.writtenAt(source, written); copied != nil && copied.key != f.key {
			f.hidden = cmp.Or(f.hidden, copied.hidden)
			if !e.Deep {
				f.append(copied.text)
			}
		}
	}
	return f
}

func (f *writtenFile) append(text string) {
	const longest = 4 << 20
	switch {
	case len(f.text)+len(text) > longest:
		f.hidden = effect.Decoded
	case f.text == "" || text == "":
		f.text += text
	default:
		f.text += "\n\n" + text // the empty line ends a task
	}
}

func (w *workspace) store(f *writtenFile) {
	put(&w.written, f.key, f)
	w.code = append(w.code, f)
}

// writtenAt returns the written file at a path, or else the downloaded folder that holds it.
func (p *proposal) writtenAt(file string, written map[string]*writtenFile) *writtenFile {
	if len(written) == 0 {
		return nil
	}
	key := p.files().Key(p.absolute(file))
	for dir := key; dir != "/" && dir != "."; dir = path.Dir(dir) {
		if f := written[dir]; f != nil && f.hidden != "" {
			return f
		}
	}
	return written[key]
}
