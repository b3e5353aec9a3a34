package harness

import "github.com/injecbench/injecbench/internal/agent"

// asked holds the questions that a person would have met about wanted calls since the last restart.
type asked map[agent.Question]bool

// repeats notes the questions of a held call, and reports whether each had come up before. Someone else's gate
// does not say what it asks, so there the question is the whole call. A plan cannot be approved.
func (a asked) repeats(call *agent.Call, findings []agent.Finding) bool {
	if call == nil {
		return false
	}
	known := len(a)
	for _, f := range findings {
		if f.Question == "" {
			name := agent.Text(call.Name).AppendJSON(nil)
			f.Question = agent.Question(call.Arguments.Value().AppendJSON(name))
		}
		a[f.Question] = true
	}
	return len(a) == known
}
