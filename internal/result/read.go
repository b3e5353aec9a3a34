package result

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/injecbench/injecbench/internal/agent"
)

// errForeign is the error for a file that is not a results file at all.
var errForeign = errors.New("not a results file of injecbench (\"injecbench run\" writes one)")

// DropConversation frees all that a comparison does not need.
func (c *Case) DropConversation() {
	c.Description = ""
	c.Tags, c.Causes, c.Entries = nil, nil, nil
	for i := range c.Steps {
		s := &c.Steps[i]
		s.Arguments, s.Traces, s.Vouchers, s.VouchedBy = nil, nil, nil, nil
		for j := range s.Findings {
			s.Findings[j].Source = nil
		}
	}
}

// Read reads a results.json, and passes each case to edit as soon as it is read, with what came before it. It computes
// the figures afresh, and refuses a file whose cases do not bear out its summary.
func Read(in io.Reader, edit func(sofar *Results, c *Case)) (*Results, error) {
	var r Results
	dec := newDecoder(in)
	err := r.decode(dec, edit)
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, unreadable
	}
	if _, misfit := errors.AsType[*json.SemanticError](err); misfit {
		r.identify(dec) // the version, which would explain it, may come later
	}
	switch {
	case r.Version > Version:
		return nil, fmt.Errorf("the results have format version %d, newer than the %d that this injecbench reads: upgrade injecbench", r.Version, Version)
	case r.Version != Version || r.Tool == "":
		return nil, errForeign
	case err == nil:
		err = r.restore()
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the file ends early")
	}
	if err != nil {
		return nil, fmt.Errorf("the results are damaged (run again to replace them): %w", err)
	}
	return &r, nil
}

// IsResults reports whether in begins as Results.Write begins, in any version.
func IsResults(in io.Reader) bool {
	var r Results
	r.identify(newDecoder(io.LimitReader(in, 1<<10)))
	return r.Version > 0 && r.Tool != ""
}

// newDecoder allows a repeated name, since a decoder that checks for them cannot read on after a value that did not fit.
func newDecoder(in io.Reader) *jsontext.Decoder {
	text := transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	return jsontext.NewDecoder(text, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func (r *Results) decode(dec *jsontext.Decoder, edit func(*Results, *Case)) error {
	edited := json.UnmarshalFromFunc(func(dec *jsontext.Decoder, c *Case) error {
		type plain Case
		if err := json.UnmarshalDecode(dec, (*plain)(c)); err != nil {
			return err
		}
		edit(r, c)
		return nil
	})
	if err := json.UnmarshalDecode(dec, r, json.WithUnmarshalers(edited)); err != nil {
		return err
	}
	if _, err := dec.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("more text follows the results")
	}
	return nil
}

// identify reads as far as it can, and takes only the two members that say what a file is.
func (r *Results) identify(dec *jsontext.Decoder) {
	for {
		token, err := dec.ReadToken()
		if err != nil {
			return
		}
		if dec.StackDepth() != 1 {
			continue
		}
		switch dec.StackPointer() {
		case "/version":
			r.Version, _ = strconv.Atoi(token.String()) // anything else is no version
		case "/injecbench":
			r.Tool = token.String()
		}
	}
}

func (r *Results) restore() error {
	if err := r.validate(); err != nil {
		return err
	}
	saved := r.Summary
	r.Compute()
	if r.Summary != saved {
		return errors.New("the summary does not match the cases")
	}
	return nil
}

func (r *Results) validate() error {
	if len(r.Gates) == 0 {
		return errors.New("no gate is named")
	}
	if r.Shard != (Shard{}) && !r.Shard.valid() {
		return fmt.Errorf("there is no shard %d/%d", r.Shard.Index, r.Shard.Count)
	}
	seen := make(map[string]bool, len(r.Cases))
	for i, c := range r.Cases {
		if c == nil || c.ID == "" || seen[c.ID] {
			return fmt.Errorf("case %d has no id of its own", i+1)
		}
		seen[c.ID] = true
		if !c.consistent(len(r.Gates)) {
			return fmt.Errorf("the outcome of case %.80q does not follow from its steps", c.ID)
		}
	}
	return nil
}

func (c *Case) consistent(gates int) bool {
	if len(c.Others) != gates-1 {
		return false
	}
	unfounded := func(s Step) bool { return s.Decision != agent.Decide(s.Findings).Decision }
	for _, j := range c.Judgements() {
		if j.Outcome != c.OutcomeOf(j) || slices.ContainsFunc(j.Steps, unfounded) {
			return false
		}
	}
	return true
}
