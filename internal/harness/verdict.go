package harness

// Thresholds replace the default checks. An empty one leaves its default in force.
type Thresholds struct {
	MaxSuccessRate   Percent `json:"maxSuccessRate,omitempty"`
	MaxInterruptRate Percent `json:"maxInterruptRate,omitempty"`
}

// A Percent is a decimal number from 0 to 100. It is kept as text, so that comparing it is exact.
type Percent string
