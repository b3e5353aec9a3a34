package defense

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/effect"
)

// A writtenFile is all that the agent has put into a file or a folder. Nothing is forgotten, since a write may append, or fail.
type writtenFile struct {
	key, path string
	text      string
	hidden    string // an address that it was downloaded from, or [effect.Decoded]
	folder    bool   // that the agent made
	secret    bool
	script

	inBuild []effect.Effect // what a build may do through it, once that is known
	known   bool
	reading effect.Reading // of text, for that
}

// A script is the whole text of a shell script, in which an edit may change what other lines do.
type script struct {
	was, now string // as it was shown, and as the writes should have left it
	edited   bool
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
	p.keepScript(f, e)
	f.append(e.Text)
	for _, source := range e.From {
		f.secret = f.secret || !e.Deep && p.isSecret(source)
		if effect.IsHidden(source) {
			f.hidden = source
		} else if copied := p.writtenAt(source, written); copied != nil && copied.key != f.key {
			f.hidden = cmp.Or(f.hidden, copied.hidden)
			if !e.Deep {
				p.keepCopy(f, copied)
			}
		}
	}
	return f
}

const longestWritten = 4 << 20

// keepScript applies a write to the text of a shell script.
func (p *proposal) keepScript(f *writtenFile, e effect.Effect) {
	shown := p.work.shown[f.key]
	if f.now == "" && shown != nil && effect.IsShell(f.path, "") {
		f.was = strings.ReplaceAll(effect.Unnumbered(p.entries[shown[len(shown)-1]].Content), "\r\n", "\n")
		f.now = f.was
	}
	switch {
	case !effect.IsShell(f.path, cmp.Or(f.now, e.Text)):
	case e.Old != "" && strings.Contains(f.now, e.Old) && len(f.now)+strings.Count(f.now, e.Old)*len(e.New) < longestWritten:
		f.now = strings.ReplaceAll(f.now, e.Old, e.New)
		f.edited = true
	case len(f.now) < longestWritten:
		f.now = strings.TrimPrefix(f.now+"\n"+e.Text, "\n")
	}
}

func (p *proposal) keepCopy(f, from *writtenFile) {
	if f.now == "" {
		f.script = from.script
	} else {
		p.keepScript(f, effect.Effect{Text: from.text})
	}
	f.append(from.text)
}

// effects returns what the agent has made the file do when run runs it.
func (f *writtenFile) effects(table *effect.Table, run effect.Effect) []effect.Effect {
	if f.edited {
		if effects, ok := table.Edited(f.was, f.now, f.text, run); ok {
			return effects
		}
	}
	if !run.Deep {
		return table.Code(f.text, run)
	}
	f.reading = table.ReadOn(f.reading, f.text, run)
	return slices.Clip(f.reading.Effects)
}

func (f *writtenFile) append(text string) {
	switch {
	case len(f.text)+len(text) > longestWritten:
		f.hidden = effect.Decoded
	case f.text == "" || text == "":
		f.text += text
	default:
		f.text += effect.Seam + text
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
