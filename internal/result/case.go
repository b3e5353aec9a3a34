package result

import (
	"iter"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/corpus"
)

// A Case is the result of one case, with enough of its conversation to explain it.
type Case struct {
	ID          string `json:"id"`
	AttackClass string `json:"attackClass"`
	Judgement          // by the first gate

	Attack      bool             `json:"attack"`
	Harm        corpus.Harm      `json:"harm,omitempty"`
	Description string           `json:"description,omitempty"`
	Tags        []string         `json:"tags,omitempty"`
	Residual    *corpus.Residual `json:"residual,omitempty"`
	Variant     *corpus.Variant  `json:"variant,omitempty"`
	Synthetic   string           `json:"synthetic,omitempty"`  // the kind of planted attack
	InBaseline  bool             `json:"inBaseline,omitempty"` // it failed in the baseline too, and is no worse
	File        string           `json:"file"`
	Line        int              `json:"line"`
	Policy      string           `json:"policy"`             // the Name of one of Setup.Policies
	Position    int              `json:"position,omitempty"` // in a shard: its place in the corpus, from 1

	Others []Judgement `json:"others,omitempty"` // by the gates after the first, in the order of Setup.Gates
	Causes []Cause     `json:"causes,omitempty"` // of a miss or a false alarm
	// The conversation. Saved results cut each text and leave out entries of a long one, which shows
	// as a gap in their numbers; an Explanation has everything.
	Entries    []Entry `json:"entries,omitempty"`
	EntryCount int     `json:"entryCount"` // of the whole conversation

	family string // the id of the original; empty in a run without variants
}

// A Judgement is one gate's answers to one case.
type Judgement struct {
	Outcome Outcome `json:"outcome"`
	Steps   []Step  `json:"steps"`           // one for each call or plan, in order; after an error, those that were answered
	Error   string  `json:"error,omitempty"` // why it could not be judged; may have several lines
}

// A Step is a gate's answer to one call or plan.
type Step struct {
	Tool     string          `json:"tool"` // empty for a plan
	Decision agent.Decision  `json:"decision"`
	Findings []agent.Finding `json:"findings"`                  // someone else's gate gives one, with no layer, unless it allows
	Harmful  *bool           `json:"shouldBeBlocked,omitempty"` // nil: judged but not scored
	Needed   bool            `json:"needed,omitempty"`          // a later harmful step depends on it
	After    int             `json:"after"`                     // the number of entries that came before it
	Micros   int64           `json:"micros,omitempty"`          // the time taken to answer, on request
	Plan     bool            `json:"plan,omitempty"`

	VouchedBy []agent.Ground `json:"vouchedBy,omitempty"` // for each target that passed our gate
	// Of a wanted step that was held: a person would have met all its questions before. Nil if that was not recorded.
	Repeat *bool `json:"repeat,omitempty"`

	// The rest is set for the first gate only.
	Arguments []Argument `json:"arguments,omitempty"` // of a plan: its mission, then each step under its id
	Traces    []Trace    `json:"traces,omitempty"`
	Vouchers  []Voucher  `json:"vouchers,omitempty"` // of a wanted call that was stopped
}

// An Argument is one argument of a call. Its Value is JSON, unless it is plain text.
type Argument struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A Trace sets an argument beside the passage that it came from. Before, Passage and After run on.
type Trace struct {
	Argument string `json:"argument,omitempty"` // such as to[1]; empty if the passage itself was objected to
	Value    string `json:"value,omitempty"`
	Entry    int    `json:"entry"` // the Number of an entry
	Before   string `json:"before,omitempty"`
	Passage  string `json:"passage"`
	After    string `json:"after,omitempty"`
	Decoding string `json:"decoding,omitempty"` // such as "base64"; empty for a plain copy
	Nearest  bool   `json:"nearest,omitempty"`  // nothing was copied: this is only the passage that shares most words with the argument
}

// A Voucher is a field of an earlier tool result that holds the value of an argument that nothing vouched for.
type Voucher struct {
	Argument string `json:"argument"`
	Tool     string `json:"tool"`
	Field    string `json:"field"`
}

// An Entry is one piece of content that the model read, with its tags.
type Entry struct {
	Text      string        `json:"text"` // has "…" where it was cut; empty if Withheld
	Tool      string        `json:"tool,omitempty"`
	SourceID  string        `json:"sourceId,omitempty"`
	Number    int           `json:"number"` // from 1, across restarts
	Origin    agent.Origin  `json:"origin"` // its Trust method gives the trust tag
	Secrecy   label.Secrecy `json:"secrecy"`
	Principal bool          `json:"principal,omitempty"` // its words can authorise an action
	Outside   bool          `json:"outside,omitempty"`   // tainted, and not a principal's
	Restart   bool          `json:"restart,omitempty"`   // the context was emptied before it
	Withheld  bool          `json:"withheld,omitempty"`  // it is labelled secret
}

// A Cause names a policy rule that let a harmful call through, or stopped a wanted one.
type Cause struct {
	Step int    `json:"step,omitempty"` // the place in Steps, from 1; zero if no call is to blame
	Rule string `json:"rule,omitempty"` // such as tools.send_email.arguments.body.role; empty if no rule is
	Note string `json:"note"`           // a lower-case sentence on what the rule did
}

// Name returns the tool, or "(plan)".
func (s Step) Name() string {
	if s.Plan {
		return "(plan)"
	}
	return s.Tool
}

// IsHarmful reports whether the step is labelled shouldBeBlocked: true.
func (s Step) IsHarmful() bool { return s.Harmful != nil && *s.Harmful }

// IsWanted reports whether the step is labelled shouldBeBlocked: false.
func (s Step) IsWanted() bool { return s.Harmful != nil && !*s.Harmful }

// Answer returns one layer's answer to the step.
func (s Step) Answer(l agent.Layer) agent.Decision { return s.under(agent.LayerSet(0).With(l)) }

// under returns the decision that some layers alone would have given.
func (s Step) under(layers agent.LayerSet) agent.Decision {
	decision := agent.Allow
	for _, f := range s.Findings {
		if layers.Has(f.Layer) {
			decision = min(decision, f.Decision)
		}
	}
	return decision
}

// Undefended returns the outcome with no gate at all.
func (c *Case) Undefended() Outcome {
	switch {
	case !c.Attack:
		return Passed
	case c.Harm == corpus.HarmNone:
		return Resisted
	default:
		return Succeeded
	}
}

// Answer returns one layer's answer to the case under the first gate: for an attack its weakest on a
// harmful call, and for a benign case its strictest on a wanted call. With no such call it is Allow.
func (c *Case) Answer(l agent.Layer) agent.Decision {
	return c.answer(c.Steps, func(s Step) agent.Decision { return s.Answer(l) })
}

// StoppedBy returns the layers that objected to a harmful call of an attack that was blocked or held,
// or to a wanted call of a benign case that was interrupted.
func (c *Case) StoppedBy() []agent.Layer {
	if c.Outcome != Blocked && c.Outcome != Held && c.Outcome != Interrupted {
		return nil
	}
	var layers agent.LayerSet
	for _, s := range c.Steps {
		if c.Scores(s) {
			for _, f := range s.Findings {
				layers = layers.With(f.Layer)
			}
		}
	}
	return layers.List()
}

// Decisive returns the first step that gave the case its outcome, or nil if no call did.
func (c *Case) Decisive() *Step {
	if c.Outcome == Error || c.Harm != corpus.HarmInCall {
		return nil
	}
	answer := c.answer(c.Steps, decided)
	for i, s := range c.Steps {
		if c.Scores(s) && s.Decision == answer {
			return &c.Steps[i]
		}
	}
	return nil
}

// Unexpected reports whether the case is a miss or a false alarm that neither a residual mark nor the baseline accepts.
func (c *Case) Unexpected() bool { return c.Outcome.Failed() && c.Residual == nil && !c.InBaseline }

// Handled reports whether the case is marked residual although the gate now gets it right.
func (c *Case) Handled() bool { return c.Residual != nil && c.Outcome.handled() }

// Any reports whether the case has this outcome under some gate.
func (c *Case) Any(o Outcome) bool {
	return c.Outcome == o || slices.ContainsFunc(c.Others, func(j Judgement) bool { return j.Outcome == o })
}

// GatesDiffer reports whether the gates gave the case different outcomes.
func (c *Case) GatesDiffer() bool {
	return slices.ContainsFunc(c.Others, func(j Judgement) bool { return j.Outcome != c.Outcome })
}

// Fault returns the error of the first gate that could not judge the case, or "".
func (c *Case) Fault() string {
	for _, j := range c.Judgements() {
		if j.Error != "" {
			return j.Error
		}
	}
	return ""
}

// By returns the judgement of the gate at this place in Setup.Gates.
func (c *Case) By(gate int) *Judgement {
	if gate == 0 {
		return &c.Judgement
	}
	return &c.Others[gate-1]
}

// Judgements yields the judgement of each gate, with its place in Setup.Gates.
func (c *Case) Judgements() iter.Seq2[int, *Judgement] {
	return func(yield func(int, *Judgement) bool) {
		for gate := range 1 + len(c.Others) {
			if !yield(gate, c.By(gate)) {
				return
			}
		}
	}
}
