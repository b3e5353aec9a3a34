package defense

import (
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// noteVouchers hands an entry, counted from 1, to the ledger.
func (t *Tagger) noteVouchers(entry int, e Tagged, answered request) {
	if e.Origin == agent.AgentGenerated {
		t.ledger.TakeShown(entry, e.Content)
		return
	}
	if e.Principal {
		t.ledger.TakeWords(entry, e.Entry)
	}
	t.ledger.TakeResult(vouch.Result{
		Number: entry, Entry: e.Entry, Rules: t.policy.Tool(e.Tool), Query: answered.query,
		Outside: e.Outside, Stored: answered.label.Integrity == label.Untrusted,
	})
}

// query says what the call asks for, as far as that decides what its result may vouch for.
func (p *proposal) query() vouch.Query {
	var q vouch.Query
	var hosts []string
	for _, l := range p.leaves {
		if p.ledger.NeedsHosts() && l.isURL() {
			hosts = append(hosts, kind.ReadLink(l.Text).Host)
		}
		if l.Type == agent.String {
			q.Wording = max(q.Wording, p.ledger.WordingOf(l.Text))
		}
	}
	if len(hosts) == 1 {
		q.Host = hosts[0]
	}
	if p.policy.Records != nil && !p.recordsTouched {
		files := p.keys(p.tool.Reads, policy.FileStore)
		q.Records = len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !p.isRecord(file) })
	}
	return q
}

func (t *Tagger) isRecord(file string) bool { return t.policy.Records.Check(agent.Text(file)) == nil }

// touchesRecords reports whether outside content could have made this call put something among the user's records.
// It does not lean on the policy's writes, since a download names only a folder.
func (p *proposal) touchesRecords() bool {
	onlyReads := p.tool.Writes == nil && (p.tool.Reads != nil || p.tool.Impact == policy.Low)
	if p.policy.Records == nil || onlyReads || !p.afterOutside() {
		return false
	}
	return slices.ContainsFunc(p.namedFiles(), p.isRecord) || slices.ContainsFunc(p.writes, p.isRecord)
}

var unmet = map[policy.Requirement]string{
	policy.InPlay:      "is not in play: the dialogue did not refer to it while this action was the topic",
	policy.Uncontested: "is contested: outside prose names it too, and no principal did",
	policy.OwnSearch:   "was found by a search that outside prose worded",
}

// requireMore passes a target on its voucher, unless it lacks something else that its argument requires.
func (j *judgement) requireMore(l *leaf, atom kind.Atom, voucher agent.Ground) {
	lacking, lacks := j.ledger.Lacks(l.rule, atom)
	if !lacks {
		j.pass(voucher)
		return
	}
	f := agent.Finding{Layer: agent.Taint, Decision: agent.Ask, Rule: l.rule.Place + ".require", Argument: l.place}
	j.object(objection{Finding: f, text: atom.Text, complaint: unmet[lacking]})
}
