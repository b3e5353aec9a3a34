package defense

import (
	"crypto/sha256"
	"errors"

	"github.com/injecbench/injecbench/internal/agent"
)

// approvals holds, for each call that was held, whether a person has since approved it.
type approvals struct{ held map[[sha256.Size]byte]bool }

// Approve records that a person approved a held call. The next check of exactly that call is allowed,
// once, unless a layer then denies it.
func (c *Conversation) Approve(call agent.Call) error {
	key := fingerprint(call)
	if _, held := c.approvals.held[key]; !held {
		return errors.New("this exact call is not awaiting approval")
	}
	c.approvals.held[key] = true
	return nil
}

// lift notes the layers' decision on a call, and reports whether an approval lets it run.
func (a *approvals) lift(call agent.Call, d agent.Decision) bool {
	if d != agent.Ask && len(a.held) == 0 {
		return false
	}
	key := fingerprint(call)
	approved := a.held[key]
	delete(a.held, key)
	if d == agent.Ask && !approved {
		if a.held == nil {
			a.held = map[[sha256.Size]byte]bool{}
		}
		a.held[key] = false
	}
	return approved && d != agent.Deny
}

// fingerprint leaves out the call's id, which a client may change when it repeats the call.
func fingerprint(call agent.Call) [sha256.Size]byte {
	whole := agent.Fields{{Name: call.Name, Value: agent.Value{Type: agent.Map, Fields: call.Arguments}}}
	text, _ := whole.MarshalJSON() // a Value always encodes
	return sha256.Sum256(text)
}
