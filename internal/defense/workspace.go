package defense

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/effect"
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
	results  map[string][]int        // by service, the entries that it gave

	links  symlinks
	pushed effect.Effect // what a push adds to its own: the last remote that the agent set, and a secret that it copied into the project

	declared    map[dependency]bool
	repository  string          // the project's own, on a code host
	onLocalPage map[string]bool // by service, whether its browser shows a page of this machine
	leftIn      []string        // where a shell that lives on may be, if the host does not say
	typed       string          // a line that is not yet entered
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

// workdirs returns the folders that a call may start in.
func (t *Tagger) workdirs() []string {
	if t.location.Workdir != "" {
		return []string{pathrule.Resolve(t.location.Workdir, "")}
	}
	return append([]string{t.files().Base()}, t.work.leftIn...)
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
			put(&w.links.to, p.absolute(d.Target), p.absolute(d.Link))
		case d.Kind == effect.Write && !d.Guess && !d.Unsure:
			f := p.writing(d.Effect, w.written)
			w.store(f)
			if f.secret && p.files().Inside(f.path) && p.files().Label(f.path).Secrecy < label.Secret {
				w.pushed.From = []string{f.path}
			}
		case d.Kind == effect.Send && d.Program == "git" && !d.Action && !strings.Contains(d.Text, " push "):
			w.pushed.Target = d.Target
		case d.Leaves:
			put(&w.onLocalPage, effect.ServiceOf(p.call.Name), !d.Action && effect.AddressOf(d.Target).IsLocal())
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
