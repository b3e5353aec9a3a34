package vouch

import (
	"iter"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/policy"
)

// A Result is an entry that the agent did not write.
type Result struct {
	agent.Entry
	Number  int // counted from 1
	Rules   *policy.Tool
	Query   Query
	Outside bool
	Stored  bool // it came back from a store with an untrusted label, so it vouches for nothing
}

// A Query is what the ledger knows of the call that a result answers. The zero value lends it nothing.
type Query struct {
	Host    string // of its one link
	Records bool   // it reads the user's own files, and no other
	Wording Wording
}

// NeedsHosts reports whether a query's Host can matter.
func (l *Ledger) NeedsHosts() bool { return l.needs.delegate.Has(policy.Site) }

// Join describes a result that may answer either call.
func (q Query) Join(r Query) Query {
	if q.Host != r.Host {
		q.Host = ""
	}
	return Query{Host: q.Host, Records: q.Records && r.Records, Wording: max(q.Wording, r.Wording)}
}

// A result is parsed once, and only if some rule looks inside it.
type result struct {
	Result
	parsed *agent.Value
}

func (r *result) value() agent.Value {
	if r.parsed == nil {
		r.parsed = new(fieldpath.Decode(r.Content))
	}
	return *r.parsed
}

// at is a reading of one field or, if path is nil, of the whole.
func (r *result) at(path fieldpath.Path) reading {
	return reading{Field: policy.Field{Tool: r.Tool, Path: path}, entry: r.Number, wording: r.Query.Wording}
}

// texts yields the keys and the values of a structured result, without their escapes, or else all its content.
func (r *result) texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		v := r.value()
		if v.Type != agent.Map && v.Type != agent.List {
			yield(r.Content)
			return
		}
		for place, inner := range v.Walk() {
			if n := len(place); n > 0 && place[n-1].Key != "" && !yield(place[n-1].Key) {
				return
			}
			if inner.Text != "" && !yield(inner.Text) {
				return
			}
		}
	}
}
