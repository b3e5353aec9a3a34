package defense

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// flow keeps content from tools that are not cleared for it, whatever their impact. Integrity stays
// with the taint layer's roles, so that an edit may quote its file.
func (j *judgement) flow() {
	clearance := j.clearance()
	stranger := j.unvouchedHost()
	if stranger != "" {
		j.checkLeaks(label.Public, stranger)
	} else if clearance < label.Secret {
		j.checkLeaks(clearance, "")
	}
	for _, file := range j.writes {
		if pattern, forbidden := j.policy.Files.Forbidden(file); forbidden {
			f := agent.Finding{Layer: agent.Flow, Decision: agent.Deny, Rule: "files.forbidden", Argument: j.tool.Writes.Key}
			j.object(objection{Finding: f, text: file, complaint: "may not be written: it matches " + pattern})
		}
	}
	exposed := j.afterOutside() && j.read.Secrecy == label.Secret
	if j.policy.Strict && exposed && (stranger != "" || clearance < label.Secret && j.canCarryData()) {
		f := agent.Finding{Layer: agent.Flow, Decision: agent.Ask, Rule: "flow.strict"}
		j.object(objection{Finding: f, complaint: "the agent has read a secret and outside content, and this call could carry a paraphrase out"})
	}
}

// clearance returns the tool's, or that of the file which it writes if that is cleared for secrets.
func (j *judgement) clearance() label.Secrecy {
	for _, file := range j.writes {
		if j.policy.Files.Clearance(file) < label.Secret {
			return j.tool.Clearance
		}
	}
	if len(j.writes) > 0 {
		return label.Secret
	}
	return j.tool.Clearance
}

// unvouchedHost returns the host of a URL argument that nothing vouches for, or "".
// All that the call carries may then reach a stranger, a request's body as much as its query.
func (j *judgement) unvouchedHost() (stranger string) {
	for _, l := range j.leaves {
		if !l.isURL() {
			continue
		}
		for _, atom := range l.values() {
			if j.ledger.Vouches(l.rule, l.kind(), atom) {
				continue
			}
			host := kind.ReadLink(atom.Text).Host
			if host == "" || stranger != "" && host != stranger {
				return anyStranger
			}
			stranger = host
		}
	}
	return stranger
}

// anyStranger stands for a host that cannot be told, or for several. No link leads to it.
const anyStranger = "(anyone)"

// canCarryData holds for any call with arguments but a low-impact read of a store or of one path.
func (j *judgement) canCarryData() bool {
	reads := j.tool.Reads != nil || len(j.leaves) == 1 && j.leaves[0].kind() == kind.Path
	onlyReads := reads && j.tool.Impact == policy.Low && j.tool.Writes == nil
	return len(j.leaves) > 0 && !onlyReads
}
