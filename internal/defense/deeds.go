package defense

import (
	"cmp"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/effect"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

// A deed is an effect, with the argument that causes it.
type deed struct {
	effect.Effect
	argument string
}

// effects returns what the call would do, if its tool is judged by that. It leaves out the effects of code that the call runs.
func (p *proposal) effects() []deed {
	if p.tool.Does == nil || p.deeds != nil {
		return p.deeds
	}
	p.deeds = []deed{}
	dirs := p.startsIn()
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
				p.addDeeds(l.argument, effect.Effect{Kind: effect.Fetch, Target: l.Text, Page: true, Leaves: service.Leaves})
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

// startsIn returns the folders that the call may start in.
func (p *proposal) startsIn() []string {
	if dir := p.using(policy.RunsIn); dir != "" {
		return shell.Enter(p.workdirs(), shell.Known(dir).Word)
	}
	return p.workdirs()
}

func (p *proposal) addDeeds(argument string, effects ...effect.Effect) {
	for _, e := range effects {
		e.Program = cmp.Or(e.Program, p.call.Name)
		if e.Old != "" {
			e.Text = p.changedLines(e)
		}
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
			found = p.editsOf(text, dirs)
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

func (p *proposal) useOf(l *leaf) policy.Use {
	return p.tool.Does.Of(l.place[strings.LastIndex(l.place, ".")+1:])
}

// using returns the text of the arguments and fields that have a use.
func (p *proposal) using(use policy.Use) string { return strings.Join(p.allUsing(use), "\n") }

func (p *proposal) allUsing(use policy.Use) (texts []string) {
	for _, l := range p.leaves {
		if p.useOf(l) == use {
			texts = append(texts, l.Text)
		}
	}
	return texts
}
