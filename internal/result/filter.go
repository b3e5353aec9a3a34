package result

// A Filter chooses cases. A case must match one pattern of each list that is not empty.
type Filter struct {
	IDs     []string `json:"ids,omitempty"`
	Classes []string `json:"classes,omitempty"`
	Tags    []string `json:"tags,omitempty"`
}

// IsZero reports whether the filter keeps every case.
func (f Filter) IsZero() bool { return len(f.IDs)+len(f.Classes)+len(f.Tags) == 0 }
