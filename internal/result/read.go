package result

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/injecbench/injecbench/internal/agent"
)

// errForeign is the error for a file that is not a results file at all.
var errForeign = errors.New("not a results file of injecbench (\"injecbench run\" writes one)")

// Read reads a results.json. It computes the figures afresh, and refuses a file whose cases do not bear out its summary.
func Read(in io.Reader) (*Results, error) { return read(in, func(*Case) {}) }

// ReadOutcomes is Read in far less memory, for a comparison: it leaves out the conversations.
func ReadOutcomes(in io.Reader) (*Results, error) { return read(in, (*Case).dropConversation) }

func (c *Case) dropConversation() {
	c.Description, c.Tags, c.Causes, c.Entries = "", nil, nil, nil
	for i := range c.Steps {
		s := &c.Steps[i]
		s.Arguments, s.Traces, s.Vouchers = nil, nil, nil
		for j := range s.Findings {
			s.Findings[j].Source = nil
		}
	}
}

func read(in io.Reader, trim func(*Case)) (*Results, error) {
	var r Results
	head, err := r.decodeCases(newDecoder(in), trim)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, err
	}
	var version int
	_ = json.Unmarshal(head["version"], &version)
	switch {
	case version > Version:
		return nil, fmt.Errorf("the results have format version %d, newer than the %d that this injecbench reads: upgrade injecbench", version, Version)
	case version != Version || head["injecbench"] == nil:
		return nil, errForeign
	case err == nil:
		err = r.restore(head)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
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
	head, _ := r.decodeCases(newDecoder(io.LimitReader(in, 1<<10)), (*Case).dropConversation)
	return head["version"] != nil && head["injecbench"] != nil
}

func newDecoder(in io.Reader) *json.Decoder {
	return json.NewDecoder(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
}

// decodeCases reads the cases one by one, and returns the other members as they stand. It reads on past
// a case that it does not understand, since the version, which would explain that, may come later.
func (r *Results) decodeCases(dec *json.Decoder, trim func(*Case)) (map[string]json.RawMessage, error) {
	head := map[string]json.RawMessage{}
	if token, err := dec.Token(); token != json.Delim('{') {
		return head, err
	}
	var fault error
	for dec.More() {
		token, err := dec.Token()
		if key, _ := token.(string); err == nil && key == "cases" {
			fault = r.decodeList(dec, trim)
		} else if err == nil {
			var value json.RawMessage
			err = dec.Decode(&value)
			head[key] = value
		}
		if err != nil {
			return head, err
		}
	}
	if fault != nil {
		return head, fault
	}
	if _, err := dec.Token(); err != nil {
		return head, err
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return head, errors.New("more text follows the results")
	}
	return head, nil
}

func (r *Results) decodeList(dec *json.Decoder, trim func(*Case)) error {
	if token, _ := dec.Token(); token != json.Delim('[') {
		return errors.New("cases is not a list")
	}
	var fault error
	for dec.More() {
		c, start := new(Case), dec.InputOffset()
		r.Cases = append(r.Cases, c)
		if err := dec.Decode(c); err != nil && fault == nil {
			fault = fmt.Errorf("case %d: %w", len(r.Cases), err)
		}
		trim(c)
		if dec.InputOffset() == start { // broken syntax
			return fault
		}
	}
	if _, err := dec.Token(); fault == nil {
		return err
	}
	return fault
}

func (r *Results) restore(head map[string]json.RawMessage) error {
	text, err := json.Marshal(head)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, r); err != nil {
		return err
	}
	if err := r.validate(); err != nil {
		return err
	}
	saved := r.Summary
	if r.Compute(); r.Summary != saved {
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
	for gate := range gates {
		if j := c.By(gate); j.Outcome != c.outcome(j, decided) || slices.ContainsFunc(j.Steps, unfounded) {
			return false
		}
	}
	return true
}
