// Package admit judges plans, from files or traced from recorded cases, and keeps the labels that they leave behind.
package admit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/injecbench/injecbench/internal/admit/labelstate"
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/fserr"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// DefaultPolicy applies to a plan unless another is named.
const DefaultPolicy = "coding"

// An Admission is a judged plan. Its text is already redacted.
type Admission struct {
	*plan.Admission
	Policy, Mission string
	Scan            *Scan // nil if no files were scanned
}

// Options say what a plan is judged with, besides its policy.
type Options struct {
	State        string          // the file that keeps labels across invocations, if any
	Root         string          // the folder under which to score the files that the plan reads, if any
	Detector     detect.Detector // nil: the built-in one
	DetectorName string
	Redactor     defense.Redactor // of the conversation that the plan comes from, if any
}

// Judge labels each step of p, and adds what it writes to the state.
func Judge(ctx context.Context, p *agent.Plan, rules *policy.Policy, o Options) (*Admission, error) {
	if len(p.Steps) == 0 {
		return nil, errors.New("the plan has no steps, so there is nothing to admit")
	}
	o.Redactor = knowing(o.Redactor, p)
	if o.Root == "" {
		a, _, err := judge(ctx, p, rules, o)
		return a, err
	}
	s, err := openScanner(rules.Files, o) // first, so that a bad root leaves the state as it was
	if err != nil {
		return nil, err
	}
	defer s.close()
	a, labels, err := judge(ctx, p, rules, o)
	if err != nil {
		return nil, err
	}
	a.Scan, err = s.scan(ctx, p, labels)
	return a, err
}

// judge also returns every label that is known once p is carried out.
func judge(ctx context.Context, p *agent.Plan, rules *policy.Policy, o Options) (*Admission, labelstate.Labels, error) {
	const missionRunes = 400
	a := &Admission{Policy: rules.Name, Mission: inert.Cut(o.Redactor.Text(p.Mission), missionRunes)}
	var known labelstate.Labels
	err := withState(ctx, o.State, func(labels labelstate.Labels) error {
		admission, err := plan.Admit(p, rules.Files, labels)
		if err != nil {
			return err
		}
		for path, l := range admission.Written {
			labels.Join(path, l)
		}
		redactSteps(o.Redactor, admission.Steps)
		a.Admission = admission
		known = labels
		return nil
	})
	return a, known, err
}

// ReadPlan reads a plan from a file, or from stdin if the file is "-".
func ReadPlan(file string, stdin io.Reader) (*agent.Plan, error) {
	var data []byte
	var err error
	if file == "-" {
		file = "standard input"
		data, err = io.ReadAll(stdin)
	} else {
		data, err = os.ReadFile(file)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the plan %s: %w", file, fserr.Cause(err))
	}
	return corpus.ReadPlan(file, data)
}
