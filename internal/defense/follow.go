package defense

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/effect"
)

// A follower adds to the effects of a call those of the code that it runs.
type follower struct {
	*proposal
	written map[string]*writtenFile // with what the call itself has written so far
	fresh   []*writtenFile
	deeds   []deed
	budget  int
	built   bool              // nothing has been written since the last build
	reached map[revision]bool // by a build, so that a script which itself builds is not read again
}

// A revision is one state of a written file, whose text only grows.
type revision struct {
	key, hidden string
	size        int
}

// followed returns the effects of the call, each with those of what the agent wrote or downloaded for it to run.
func (p *proposal) followed() []deed {
	const mostRuns = 200
	f := follower{proposal: p, written: p.work.written, budget: mostRuns}
	own := p.effects()
	if !slices.ContainsFunc(own, func(d deed) bool { return d.Kind == effect.Run }) {
		return own
	}
	for _, d := range own {
		f.add(d)
	}
	return f.deeds
}

func (f *follower) add(d deed) {
	f.deeds = append(f.deeds, d)
	switch {
	case d.Kind == effect.Write && !d.Guess && !d.Unsure:
		if f.fresh == nil {
			f.written = maps.Clone(f.written)
		}
		file := f.writing(d.Effect, f.written)
		put(&f.written, file.key, file)
		f.fresh = append(f.fresh, file)
		f.built = false
	case d.Kind == effect.Run && f.budget == 0:
		f.giveUp(d)
	case d.Kind == effect.Run:
		f.budget--
		f.run(d)
	}
}

func (f *follower) giveUp(d deed) {
	f.budget = 0
	f.deeds = append(f.deeds, deed{effect.Effect{Program: d.Program, Target: d.Target, Text: "runs more code than can be followed"}, d.argument})
}

func (f *follower) run(d deed) {
	table := &f.policy.Effects.Programs
	switch {
	case d.Language == "patch":
		for _, source := range d.From {
			f.runFile(d, f.writtenAt(source, f.written))
		}
		return
	case d.Language == effect.Imported:
		for _, key := range slices.Sorted(maps.Keys(f.written)) {
			if file := f.written[key]; path.Ext(key) == ".go" {
				f.addFound(d, file.path, effect.Imports(file.text))
			}
		}
		return
	case d.Text != "":
		f.addFound(d, "inline code", table.Code(d.Text, d.Effect))
	case d.Target != "":
		f.runFile(d, f.writtenAt(d.Target, f.written))
	}
	for _, dir := range d.Dirs {
		if folder := f.writtenAt(dir, f.written); folder != nil && folder.hidden != "" {
			f.runFile(d, folder)
		}
	}
	if !f.built {
		f.built = true
		f.build(d)
	}
}

func (f *follower) runFile(d deed, file *writtenFile) {
	if file == nil {
		return
	}
	if file.hidden != "" {
		f.deeds = append(f.deeds, deed{effect.Effect{Kind: effect.Run, Program: d.Program, Target: file.path, From: []string{file.hidden}}, d.argument})
	}
	d.Target = file.path
	d.Deep = false
	f.addFound(d, file.path, file.effects(&f.policy.Effects.Programs, d.Effect))
}

func (f *follower) addFound(run deed, via string, effects []effect.Effect) {
	const mostDeeds = 5000
	for _, e := range effects {
		if len(f.deeds) >= mostDeeds {
			f.giveUp(run)
			return
		}
		e.Via = cmp.Or(e.Via, via)
		e.Program = run.Program
		f.add(deed{e, run.argument})
	}
}

// build adds what any code of the project may reach: all that the agent has written. A file is read once for that, and
// one that is found harmless leaves the list.
func (f *follower) build(d deed) {
	w := &f.work
	w.code = slices.DeleteFunc(w.code, func(file *writtenFile) bool { return w.written[file.key] != file || len(f.inBuild(file)) == 0 })
	for _, file := range slices.Concat(w.code, f.fresh) {
		r := revision{file.key, file.hidden, len(file.text)}
		if f.reached[r] || f.written[file.key] != file { // a later revision holds all of this one
			continue
		}
		put(&f.reached, r, true)
		for _, e := range f.inBuild(file) {
			isBuild := e.Kind == effect.Run && e.Text == "" && len(e.From) == 0 && e.Target == ""
			if !isBuild {
				f.addFound(d, file.path, []effect.Effect{e})
			}
		}
	}
	if !f.built { // the build wrote files, which it may run too
		f.add(deed{effect.Effect{Kind: effect.Run, Program: d.Program, Deep: true}, d.argument})
	}
}

func (f *follower) inBuild(file *writtenFile) []effect.Effect {
	if file.known || !effect.IsCode(file.path) && !strings.HasPrefix(file.text, "#!") {
		return file.inBuild
	}
	file.known = true
	run := effect.Effect{Kind: effect.Run, Target: file.path, Dirs: []string{f.files().Base()}, Deep: true}
	file.inBuild = file.effects(&f.policy.Effects.Programs, run)
	if file.hidden != "" && f.files().Inside(file.path) {
		file.inBuild = append(file.inBuild, effect.Effect{Kind: effect.Run, Target: file.path, From: []string{file.hidden}})
	}
	return file.inBuild
}
