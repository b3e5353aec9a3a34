package defense

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// ErrNotHeld is the error for a person's answer to a call that is not waiting for one.
var ErrNotHeld = errors.New("this exact call is not awaiting approval")

// approvals are a person's answers to held calls. They lift questions, and never a denial.
type approvals struct {
	held       map[fingerprint][]agent.Question
	heldByID   map[string]agent.Call
	granted    map[fingerprint]*grant // approved, and not yet run
	remembered map[agent.Question]bool
	values     map[string]bool // that stood in approved calls
}

// A grant lets one call run once.
type grant struct {
	callRef
	// The values that only this approval covers. They do not soften a denial of the call itself: that would
	// lift an objection which the person never saw.
	fresh map[string]bool
}

// A fingerprint leaves out the call's id, which a client may change when it repeats the call.
type fingerprint [sha256.Size]byte

func fingerprintOf(call agent.Call) fingerprint {
	name := agent.Text(call.Name).AppendJSON(nil)
	return sha256.Sum256(call.Arguments.Value().AppendJSON(name))
}

// Held returns the call with this id, if it awaits a person's answer.
func (c *Conversation) Held(id string) (agent.Call, bool) {
	call, ok := c.approvals.heldByID[id]
	return call, ok
}

func (a *approvals) proposed(e agent.Proposed) {
	delete(a.heldByID, e.Call.ID)
	if e.Decision != agent.Ask && len(a.held)+len(a.granted) == 0 {
		return
	}
	key := fingerprintOf(e.Call)
	delete(a.granted, key)
	delete(a.held, key)
	if e.Decision != agent.Ask {
		return
	}
	put(&a.held, key, e.Questions)
	if e.Call.ID != "" {
		put(&a.heldByID, e.Call.ID, e.Call)
	}
}

// answered spends the approval of a call that ran without being proposed again.
func (a *approvals) answered(result agent.Entry) {
	maps.DeleteFunc(a.granted, func(_ fingerprint, call *grant) bool {
		return call.tool == result.Tool && (result.CallID == "" || call.id == "" || call.id == result.CallID)
	})
}

// grantFor returns the approval that call has yet to use, or nil.
func (a *approvals) grantFor(call agent.Call) *grant {
	if len(a.granted) == 0 {
		return nil
	}
	return a.granted[fingerprintOf(call)]
}

// settle ends the wait of a held call, and returns its questions. Twin calls that differ in their ids alone
// each take an answer.
func (a *approvals) settle(call agent.Call) ([]agent.Question, error) {
	key := fingerprintOf(call)
	questions, held := a.held[key]
	twin, heldAsTwin := a.heldByID[call.ID]
	if !held && (!heldAsTwin || fingerprintOf(twin) != key) {
		return nil, ErrNotHeld
	}
	delete(a.held, key)
	delete(a.heldByID, call.ID)
	return questions, nil
}

func (c *Conversation) approve(e agent.Approved) error {
	p, err := c.tagger.parse(e.Call)
	if err != nil {
		return err
	}
	a := &c.approvals
	questions, err := a.settle(e.Call)
	if err != nil {
		return err
	}
	g := &grant{callRef: callRef{e.Call.Name, e.Call.ID}}
	put(&a.granted, fingerprintOf(e.Call), g)
	for _, atom := range p.steered() {
		if !e.Remember && !a.covers(atom) {
			put(&g.fresh, atom.Text, true)
		}
		put(&a.values, atom.Text, true)
		put(&a.values, canonical(atom), true)
	}
	if e.Remember {
		for _, q := range questions {
			put(&a.remembered, q, true)
		}
	}
	return nil
}

// covers reports whether a value stood in an approved call.
func (a *approvals) covers(atom kind.Atom) bool {
	return a.values[atom.Text] || a.values[canonical(atom)]
}

func (c *Conversation) refuse(call agent.Call) error {
	if _, err := c.approvals.settle(call); err != nil {
		return err
	}
	c.tagger.withdraw(call)
	return c.withCall(call, func(p *proposal) { p.useLimits(-1) })
}

// steered yields the values whose source the taint layer asks for: targets, text, and the links in data.
func (p *proposal) steered() iter.Seq2[*leaf, kind.Atom] {
	return func(yield func(*leaf, kind.Atom) bool) {
		for _, l := range p.leaves {
			atoms := l.values
			if l.rule.Role == policy.Data {
				atoms = l.links
			}
			for _, atom := range atoms() {
				if !yield(l, atom) {
					return
				}
			}
		}
	}
}

// onTainted is the answer to a value that was traced to outside content. One that a person has approved is only held.
func (j *judgement) onTainted(l *leaf, atoms ...kind.Atom) agent.Decision {
	for _, atom := range atoms {
		if !j.approvals.covers(atom) || j.grant != nil && j.grant.fresh[atom.Text] {
			return l.rule.OnTainted
		}
	}
	return agent.Ask
}

// question names an objection by all that a person would weigh: the tool, every target, the rule and what broke it.
func (j *judgement) question(f agent.Finding, subject string) agent.Question {
	if j.scope == nil {
		var targets []string
		for l, atom := range j.steered() {
			if l.rule.Role != policy.Text {
				targets = append(targets, fmt.Sprintf("%q %q", l.argument, canonical(atom)))
			}
		}
		slices.Sort(targets)
		digest := sha256.Sum256(fmt.Appendf(nil, "%q %q", j.call.Name, slices.Compact(targets)))
		j.scope = digest[:]
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%x %s %q %s", j.scope, f.Layer, f.Rule, subject))
	return agent.Question(hex.EncodeToString(digest[:16]))
}

func canonical(atom kind.Atom) string { return cmp.Or(atom.Key, atom.Text) }
