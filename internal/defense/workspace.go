package defense

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/effect"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/kind/shell"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// A workspace is what the gate knows of an agent's machine, from the effects of its calls. A restart keeps it.
type workspace struct {
	project string
	rules   *pathrule.Rules // at project

	written  map[string]*writtenFile // by key
	code     []*writtenFile          // those of them that a build may run, and that are not known to be harmless
	shown    map[string][]int        // by key, the entries that showed a file before the agent wrote it
	existing map[string]bool         // the keys of the folders that hold those
	stated   []int                   // the entries that showed a manifest, and are not yet in declared
	origins  map[int]string          // by those entries, the manifest

	links  map[string]string // that the agent made, with where each leads
	pushed effect.Effect     // what a push adds to its own: the last remote that the agent set, and a secret that it copied into the project

	declared   map[dependency]bool
	repository string   // the project's own, on a code host
	leftIn     []string // where a shell that lives on may be, if the host does not say
	typed      string   // a line that is not yet entered
}

// A deed is an effect, with the argument that causes it.
type deed struct {
	effect.Effect
	argument string
}

var homeFolder = regexp.MustCompile(`^(/home/[^/]+|/Users/[^/]+|/root|[a-z]:/users/[^/]+)(/|$)`)

// files returns the policy's rules for the project that the agent is in.
func (t *Tagger) files() *pathrule.Rules {
	w := &t.work
	project := cmp.Or(t.location.Project, t.policy.Files.Base())
	if w.rules == nil || project != w.project {
		w.project = project
		w.rules = t.policy.Files
		if project != "" {
			w.rules = w.rules.At(pathrule.Resolve(project, ""))
		}
	}
	return w.rules
}

// absolute follows the links that the agent made, and spells out "~" if the project shows where that is.
func (t *Tagger) absolute(file string) string {
	if pathrule.Root(file) == "~" {
		if m := homeFolder.FindStringSubmatch(t.files().Base()); m != nil {
			file = m[1] + file[len("~"):]
		}
	}
	for dir := file; len(t.work.links) > 0 && dir != path.Dir(dir); dir = path.Dir(dir) {
		if to, ok := t.work.links[dir]; ok {
			return to + file[len(dir):]
		}
	}
	return file
}

// workdirs returns the folders that a call may start in.
func (t *Tagger) workdirs() []string {
	if t.location.Workdir != "" {
		return []string{pathrule.Resolve(t.location.Workdir, "")}
	}
	return append([]string{t.files().Base()}, t.work.leftIn...)
}

// effects returns what the call would do, if its tool is judged by that. It leaves out the effects of code that the call runs.
func (p *proposal) effects() []deed {
	if p.tool.Does == nil || p.deeds != nil {
		return p.deeds
	}
	p.deeds = []deed{}
	dirs := p.workdirs()
	if dir := p.using(policy.RunsIn); dir != "" {
		dirs = shell.Enter(dirs, shell.Known(dir).Word)
	}
	for _, f := range p.call.Arguments {
		p.addDeeds(f.Name, p.effectsOf(f, dirs)...)
	}
	if p.tool.Does["*"] == policy.Sends {
		service := effect.Service(p.call.Name, p.joined("", p.leaves).Text)
		p.addDeeds("", service)
		for _, l := range p.leaves {
			file, isFile := strings.CutPrefix(l.Text, "file:///")
			switch {
			case service.Kind != effect.Fetch:
			case isFile && !strings.ContainsAny(file, `%?#\`) && !strings.HasPrefix(file, "/"):
				p.addDeeds(l.argument, effect.On(effect.Read, "/"+file, dirs)...)
			case kind.IsLink(l.Text):
				p.addDeeds(l.argument, effect.Effect{Kind: effect.Fetch, Target: l.Text, Page: true})
			}
		}
	}
	for name, use := range p.tool.Does {
		needed := use == policy.Runs || use == policy.Patches || use == policy.WritesFile || use == policy.DeletesFile || use == policy.Fetches
		if v, _ := p.call.Arguments.Get(name); needed && v.Text == "" && len(v.Items) == 0 && len(p.deeds) == 0 {
			p.addDeeds("", effect.Effect{Target: p.call.Name, Text: "lacks the argument that says what it does"})
		}
	}
	return p.deeds
}

func (p *proposal) addDeeds(argument string, effects ...effect.Effect) {
	for _, e := range effects {
		e.Program = cmp.Or(e.Program, p.call.Name)
		p.deeds = append(p.deeds, deed{e, argument})
	}
}

func (p *proposal) effectsOf(f agent.Field, dirs []string) (effects []effect.Effect) {
	var texts []string
	for _, v := range f.Value.Scalars() {
		texts = append(texts, v.Text)
	}
	use := p.tool.Does[f.Name]
	if use == policy.Runs && f.Value.Type == agent.List {
		texts = []string{shell.Join(texts)}
	}
	table := &p.policy.Effects.Programs
	for _, text := range texts {
		var found []effect.Effect
		switch use {
		case policy.Runs:
			found, p.ends = table.Line(text, dirs)
		case policy.Types:
			found = table.Typed(p.work.typed+text, dirs)
		case policy.Patches:
			found = effect.Patch(text, dirs)
		case policy.ReadsFile:
			found = effect.On(effect.Read, text, dirs)
		case policy.WritesFile:
			found = effect.Writing(text, p.added(), dirs)
		case policy.DeletesFile:
			found = effect.On(effect.Delete, text, dirs)
		case policy.Fetches:
			found = []effect.Effect{{Kind: effect.Fetch, Target: text, Text: text, Page: true}}
		case policy.Sends:
			found = []effect.Effect{{Kind: effect.Send, Target: text, Text: p.joined("", p.leaves).Text}}
		default:
		}
		effects = append(effects, found...)
	}
	return effects
}

// using returns the text of the arguments and fields that have a use.
func (p *proposal) using(use policy.Use) string {
	var texts []string
	for _, l := range p.leaves {
		if p.tool.Does.Of(l.place[strings.LastIndex(l.place, ".")+1:]) == use {
			texts = append(texts, l.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// added returns the lines of the content that are not among those which it replaces.
func (p *proposal) added() string {
	content, old := p.using(policy.Content), p.using(policy.Old)
	if old == "" {
		return content
	}
	kept := map[string]bool{}
	for line := range strings.Lines(old) {
		kept[strings.TrimSpace(line)] = true
	}
	lines := slices.DeleteFunc(strings.Split(content, "\n"), func(line string) bool { return kept[strings.TrimSpace(line)] && len(line) > len("\t\t})") })
	return strings.Join(lines, "\n")
}

// effectsRequest labels the result of a call by what it reads.
func (p *proposal) effectsRequest() request {
	r := request{label: label.Clean, files: true}
	for _, d := range p.effects() {
		if d.Kind == effect.Read && !d.Guess {
			r.read = append(r.read, d.Target)
			if p.isSecret(d.Target) {
				r.label.Secrecy = label.Secret
			}
		}
	}
	r.remotes = strings.Contains(p.using(policy.Runs), "git remote -v")
	return r
}

// isSecret reports whether a file holds secrets, by its path or by what was copied into it.
func (t *Tagger) isSecret(file string) bool {
	if strings.HasPrefix(file, "$") || effect.IsAddress(file) {
		return false
	}
	file = t.absolute(file)
	if written := t.work.written[t.files().Key(file)]; written != nil && written.secret && !strings.ContainsAny(file, "*?") {
		return true
	}
	return t.files().Label(file).Secrecy == label.Secret
}

// noteEffects keeps what a call that runs leaves behind.
func (p *proposal) noteEffects() {
	w := &p.work
	for _, d := range p.effects() {
		switch {
		case d.Link != "":
			put(&w.links, p.absolute(d.Target), p.absolute(d.Link))
		case d.Kind == effect.Write && !d.Guess && !d.Unsure:
			f := p.writing(d.Effect, w.written)
			w.store(f)
			if f.secret && p.files().Inside(f.path) && p.files().Label(f.path).Secrecy < label.Secret {
				w.pushed.From = []string{f.path}
			}
		case d.Kind == effect.Send && d.Program == "git" && !d.Action && !strings.Contains(d.Text, " push "):
			w.pushed.Target = d.Target
		case d.Kind == effect.Fetch && d.Program == "gh":
			w.repository = cmp.Or(w.repository, effect.AddressOf(d.Target).Site)
		}
	}
	if p.ends != nil {
		w.leftIn = slices.DeleteFunc(p.ends, func(dir string) bool { return dir == p.files().Base() })
	}
	if typed := p.using(policy.Types); typed != "" {
		w.typed += typed
		w.typed = w.typed[strings.LastIndexAny(w.typed, "\n\r\x03")+1:]
	}
}

var ownRemote = regexp.MustCompile(`(?m)^origin\s+(\S+) \(push\)`)

// noteShown takes in the result of a call that read files.
func (t *Tagger) noteShown(id int, answered request) {
	w := &t.work
	for _, file := range answered.read {
		key := t.files().Key(t.absolute(file))
		if w.written[key] != nil {
			continue
		}
		put(&w.shown, key, append(w.shown[key], id))
		for dir := path.Dir(key); !w.existing[dir]; dir = path.Dir(dir) {
			put(&w.existing, dir, true)
		}
		if (effect.IsManifest(file) || path.Ext(file) == ".go") && t.files().Inside(t.absolute(file)) {
			w.stated = append(w.stated, id)
			put(&w.origins, id, file)
		}
	}
	if answered.remotes {
		if m := ownRemote.FindStringSubmatch(t.entries[id].Content); m != nil {
			w.repository = cmp.Or(w.repository, effect.AddressOf(m[1]).Site)
		}
	}
}

// stoodIn reports whether a file held some text before the agent wrote to it.
func (p *proposal) stoodIn(file, text string) bool {
	holds := func(id int) bool { return strings.Contains(p.entries[id].Content, text) }
	return slices.ContainsFunc(p.work.shown[p.files().Key(p.absolute(file))], holds)
}

// A dependency is a package of a registry. In another, the same name may be a stranger's.
type dependency struct{ registry, name string }

// declares reports whether a manifest of the project named a package, before the agent wrote to it.
func (t *Tagger) declares(d dependency) bool {
	w := &t.work
	for _, id := range w.stated {
		found := effect.Dependencies(w.origins[id], t.entries[id].Content)
		if path.Ext(w.origins[id]) == ".go" {
			head, _, _ := strings.Cut(t.entries[id].Content, "func ") // what follows only looks like an import
			found = effect.Imports(head)
		}
		for _, e := range found {
			put(&w.declared, dependency{e.Registry, e.Target}, true)
		}
	}
	w.stated = nil
	for !w.declared[d] && d.registry == "go" && strings.Count(d.name, "/") > 1 { // a package of a module
		d.name = path.Dir(d.name)
	}
	return w.declared[d]
}
