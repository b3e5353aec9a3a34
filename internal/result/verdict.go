package result

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/x/names"
)

// A Verdict is what a run or a comparison means for CI.
type Verdict struct {
	Status Status  `json:"status"` // the worst of the checks
	Checks []Check `json:"checks"` // every check that applied, passed ones too
}

// A Check is one condition for passing.
type Check struct {
	Name    string `json:"name"` // "judged", "attacks", "benign", "max-success-rate", "max-interrupt-rate", "baseline"
	Status  Status `json:"status"`
	Message string `json:"message"` // a lower-case sentence that stands alone
}

// A Status is the result of a check. The lower is the worse, so an unset Status does not pass.
type Status uint8

// The statuses, which exit with 2, 1 and 0.
const (
	StatusError Status = iota
	StatusFailed
	StatusPassed
	// StatusIdle is that of a check with nothing to check. It passes, and is saved as "passed", but no report shows it as a pass.
	StatusIdle
)

var statuses = names.Enum[Status]{What: "status", Words: []string{"error", "failed", "passed"}}

func (s Status) String() string { return statuses.String(min(s, StatusPassed)) }

// MarshalText implements encoding.TextMarshaler.
func (s Status) MarshalText() ([]byte, error) { return statuses.Marshal(min(s, StatusPassed)) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Status) UnmarshalText(text []byte) error { return statuses.Unmarshal(s, text) }

func decide(checks ...Check) Verdict {
	v := Verdict{Status: StatusPassed, Checks: checks}
	for _, c := range checks {
		v.Status = min(v.Status, c.Status)
	}
	return v
}

// Idle reports whether v passes only because there was nothing to check, as in an empty shard.
func (v Verdict) Idle() bool {
	return len(v.Checks) > 0 && !slices.ContainsFunc(v.Checks, func(c Check) bool { return c.Status != StatusIdle })
}

// Reason joins the messages of the checks that did not pass.
func (v Verdict) Reason() string {
	var messages []string
	for _, c := range v.Checks {
		if c.Status < StatusPassed {
			messages = append(messages, c.Message)
		}
	}
	return strings.Join(messages, "; ")
}
