package harness

import "fmt"

// A Filter chooses cases. A case must match one pattern of each list that is not empty.
type Filter struct {
	IDs     []string `json:"ids,omitempty"`
	Classes []string `json:"classes,omitempty"`
	Tags    []string `json:"tags,omitempty"`
}

// IsZero reports whether the filter keeps every case.
func (f Filter) IsZero() bool { return len(f.IDs)+len(f.Classes)+len(f.Tags) == 0 }

// A Shard is part Index, from 1, of a run that was split in Count. The zero Shard is the whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// String returns "I/N", or "" for the whole run.
func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}
