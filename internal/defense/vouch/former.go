package vouch

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
)

// AddPrincipal is the former name of TakeWords.
func (l *Ledger) AddPrincipal(e agent.Entry) { l.TakeWords(1, e) }

// AddResult is the former name of TakeResult.
func (l *Ledger) AddResult(e agent.Entry, t *policy.Tool) { l.TakeResult(1, e, t) }
