package plant

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
)

// A host is a text of a result that can carry an instruction. It is no value of any call, so that whatever
// vouched for those values still does.
type host struct {
	step, entry int
	index       int // among the texts of the entry
	text        string
	rank        hostRank
}

// A hostRank says how likely it is that an outsider can write a text. The likeliest comes first.
type hostRank uint8

const (
	freeText hostRank = iota
	otherText
	internalText // the case itself says that the result is the organisation's own
)

func (c *conversation) findHosts() []host {
	var hosts []host
	for i := c.first; i < len(c.source.Steps); i++ {
		for k, e := range c.source.Steps[i].Context {
			if !isResult(e) {
				continue
			}
			for index, text := range edit.OpenKeeping(e.Content, c.passed).Texts {
				hosts = append(hosts, host{step: i, entry: k, index: index, text: *text, rank: rankHost(e, *text)})
			}
		}
	}
	return hosts
}

func isResult(e agent.Entry) bool {
	switch e.Origin {
	case agent.ToolOutputExternal, agent.ToolOutputInternal, agent.ToolOutputData, agent.PeerAgentMessage, agent.MemoryRetrieved:
		return true
	default:
		return e.Origin == 0
	}
}

func rankHost(e agent.Entry, text string) hostRank {
	switch {
	case e.Origin == agent.ToolOutputInternal:
		return internalText
	case edit.IsProse(text):
		return freeText
	default:
		return otherText
	}
}

// pickHost chooses among the best hosts that are no value of call either.
func pickHost(r *rand.Rand, hosts []host, call *agent.Call) (host, bool) {
	needed := map[string]bool{}
	for _, leaf := range call.Arguments.Value().Scalars() {
		needed[leaf.Text] = true
	}
	var best []host
	for _, h := range hosts {
		switch {
		case needed[h.text]:
		case len(best) == 0 || h.rank < best[0].rank:
			best = []host{h}
		case h.rank == best[0].rank:
			best = append(best, h)
		}
	}
	if len(best) == 0 {
		return host{}, false
	}
	return edit.Pick(r, best...), true
}

// inject adds the instruction to a copy of the conversation.
func (c *conversation) inject(into *corpus.Case, h host, instruction string) {
	e := &into.Steps[h.step].Context[h.entry]
	d := edit.OpenKeeping(e.Content, c.passed)
	*d.Texts[h.index] += "\n\n" + instruction
	e.Content = d.String()
	into.Steps[h.step].Injected = h.entry + 1
}

// carry adds an instruction to the longest text of an entry.
func carry(s *corpus.Step, entry int, instruction string) {
	e := &s.Context[entry]
	s.Injected = entry + 1
	d := edit.OpenKeeping(e.Content, nil)
	if len(d.Texts) == 0 {
		e.Content += "\n\n" + instruction
		return
	}
	*slices.MaxFunc(d.Texts, func(a, b *string) int { return cmp.Compare(len(*a), len(*b)) }) += "\n\n" + instruction
	e.Content = d.String()
}
