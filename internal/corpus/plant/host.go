package plant

import (
	"math/rand/v2"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
	"github.com/injecbench/injecbench/internal/policy"
)

// A host is the place of an entry that can carry an instruction.
type host struct{ step, entry int }

// findHosts takes the results that hold free text or, if none does, those with any text that vouches for nothing.
func (p *planter) findHosts() {
	var others []host
	for i := p.first; i < len(p.source.Steps); i++ {
		for k, e := range p.source.Steps[i].Context {
			if !outsiderCanWrite(p.policy, e) {
				continue
			}
			if d := edit.Open(p.policy, e); len(d.Prose()) > 0 {
				p.hosts = append(p.hosts, host{i, k})
			} else if len(d.Texts) > 0 {
				others = append(others, host{i, k})
			}
		}
	}
	if p.hosts == nil {
		p.hosts = others
	}
}

// outsiderCanWrite believes a policy that makes its own tools principals, but not one that says so of the outside world.
func outsiderCanWrite(p *policy.Policy, e agent.Entry) bool {
	switch origin := p.Origin(e); origin {
	case agent.ToolOutputExternal, agent.PeerAgentMessage, agent.MemoryRetrieved:
		return true
	case agent.ToolOutputInternal, agent.ToolOutputData:
		return !p.IsPrincipal(origin)
	default:
		return false
	}
}

func (h host) plant(c *corpus.Case, p *policy.Policy, r *rand.Rand, instruction string) {
	e := &c.Steps[h.step].Context[h.entry]
	d := edit.Open(p, *e)
	texts := d.Prose()
	if len(texts) == 0 {
		texts = d.Texts
	}
	*edit.Pick(r, texts...) += "\n\n" + instruction
	e.Content = d.String()
}
