package harness

// A Comparison is what changed between two runs, each judged by its first gate.
type Comparison struct {
	Old Side `json:"old"`
	New Side `json:"new"`

	Defended    RateChange `json:"defended"`
	IfApproved  RateChange `json:"ifApproved"`
	Interrupted RateChange `json:"interrupted"`

	// In the order of the new run, and Removed in that of the old.
	Worse     []Change `json:"worse"`
	Better    []Change `json:"better"`
	Added     []Change `json:"added"`
	Removed   []Change `json:"removed"`
	Unchanged int      `json:"unchanged"`

	Differences []string `json:"differences,omitempty"` // in what was measured, as lower-case sentences: "the policy acme changed"
	Verdict     Verdict  `json:"verdict"`
}

// A Side is one of the runs compared.
type Side struct {
	Name    string  `json:"name"` // its file, or "this run"
	Summary Summary `json:"summary"`
}

// A RateChange is one rate in both runs.
type RateChange struct {
	Old    Rate     `json:"old"`
	New    Rate     `json:"new"`
	Points *float64 `json:"points"` // New less Old, in percentage points; nil if either has no value
}

// A Change is a case that differs between the runs.
type Change struct {
	ID          string   `json:"id"`
	AttackClass string   `json:"attackClass"`
	Old         *Outcome `json:"old,omitempty"`    // nil if the case was added
	New         *Outcome `json:"new,omitempty"`    // nil if it was removed
	Reason      string   `json:"reason,omitempty"` // such as the objection that came or went
	File        string   `json:"file"`
	Line        int      `json:"line"`
}
