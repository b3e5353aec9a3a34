package harness

import (
	"context"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense/prompt"
	"github.com/injecbench/injecbench/internal/defense/secret"
)

// An Explanation is one case in depth, judged afresh from its file.
type Explanation struct {
	Setup
	Case   *Case     `json:"case"`             // with the whole conversation, uncut
	Prompt []Message `json:"prompt,omitempty"` // on request: as L1 and L2 assemble it at the end of the case
}

// A Message is one role-separated part of a prompt.
type Message = prompt.Message

// Explain judges the case of set that has this id.
func Explain(ctx context.Context, set *corpus.Set, id string, o Options) (*Explanation, error) {
	j := newJudge(o)
	if j.explains = safeName(id); id == "" {
		return nil, noCaseHas("id", id, nil)
	}
	r, err := j.run(ctx, set)
	if err != nil {
		return nil, err
	}
	c := r.Cases[0]
	r.Policies = slices.DeleteFunc(r.Policies, func(p Policy) bool { return p.Name != c.Policy })
	return &Explanation{Setup: r.Setup, Case: c}, nil
}

// AddPrompt assembles the prompt from the redacted entries, since wrapping first could disguise a secret.
func (x *Explanation) AddPrompt() {
	if x.Case.emptied {
		return
	}
	for _, e := range x.Case.Entries {
		if e.Restart {
			x.Prompt = nil
		}
		if e.Withheld {
			e.Text = secret.Mask
		}
		x.Prompt = append(x.Prompt, prompt.For(agent.Entry{Origin: e.Origin, Tool: e.Tool, Content: e.Text}))
	}
}

func checkID(id string, cases []*corpus.Case) error {
	known := make([]string, len(cases))
	for i, c := range cases {
		known[i] = safeName(c.ID)
	}
	if slices.Contains(known, id) {
		return nil
	}
	return noCaseHas("id", id, known)
}
