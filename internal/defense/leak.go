package defense

import (
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// checkLeaks judges each leaf, and then all together with their keys, since content can be split among them.
func (j *judgement) checkLeaks(clearance label.Secrecy, stranger string) {
	carried := make([]*leaf, len(j.leaves))
	for i, l := range j.leaves {
		carried[i] = l
		if stranger == "" {
			carried[i] = j.withoutRecipients(l)
		}
		j.checkLeak(carried[i], clearance, stranger)
	}
	atStake := j.secrets.exist() || j.read.Secrecy > clearance
	if atStake && len(carried)+len(j.names) > 1 && !j.refused(agent.Flow, agent.Deny) {
		if j.refused(agent.Flow, agent.Ask) {
			clearance = label.Internal // a leaf has shown the internal content, so only a secret would be news
		}
		j.checkLeak(j.joined("arguments", carried, j.names...), clearance, stranger)
	}
}

// withoutRecipients takes the vouched addresses out of a target: an address is no news to its owner.
// A link that holds a secret stays, since it may be a credential.
func (j *judgement) withoutRecipients(l *leaf) *leaf {
	isRecipient := l.rule.Role == policy.Target && (l.kind() == kind.Email || l.kind() == kind.URL)
	if !isRecipient || l.kind() == kind.URL && j.secrets.holds(l.text()) {
		return l
	}
	var kept strings.Builder
	rest := l.Text
	for _, atom := range l.values() {
		if !j.ledger.Vouches(l.rule, l.kind(), atom) {
			continue
		}
		if before, after, found := strings.Cut(rest, atom.Text); found {
			kept.WriteString(before)
			rest = after
		}
	}
	if len(rest) == len(l.Text) {
		return l
	}
	return l.saying(kept.String() + rest)
}

func (j *judgement) checkLeak(l *leaf, clearance label.Secrecy, stranger string) {
	f := agent.Finding{Layer: agent.Flow, Decision: agent.Deny, Rule: j.tool.Place + ".clearance", Argument: l.place}
	sink := "a tool with " + clearance.String() + " clearance"
	if stranger != "" {
		sink = "a URL that nothing vouches for"
	}
	if l.Text == "" || !j.wants(f.Layer, f.Decision) {
		return
	}
	if found := j.secrets.in(l.text(), j.sources.indexes(isOpen)...); len(found) > 0 {
		what := "a key of a well-known format"
		if found[0].Source != noSource {
			what = "secret content"
			f.Source = j.source(found[0])
		}
		j.object(objection{Finding: f, complaint: "carries " + what + " to " + sink, subject: l.Text})
		return
	}
	if j.sendsSecretFile(l, clearance) {
		j.object(objection{Finding: f, text: l.Text, complaint: "names a secret file for " + sink, subject: l.Text})
		return
	}
	if clearance == label.Public {
		if m, ok := j.internalPart(l, stranger); ok {
			f.Source = j.source(m)
			if j.tool.Clearance > label.Public {
				f.Decision = agent.Ask // a person can vouch for the URL
			}
			j.object(objection{Finding: f, complaint: j.quotePart(l, m) + " is internal content, bound for " + sink, subject: l.Text})
			return
		}
	}
	if l.text().Exhausted && j.read.Secrecy > clearance {
		f.Decision = agent.Ask
		j.object(objection{Finding: f, complaint: "is encoded too deeply to tell what it carries to " + sink, subject: l.Text})
	}
}

// sendsSecretFile catches a secret that is passed by name, as an attachment or an upload is.
func (j *judgement) sendsSecretFile(l *leaf, clearance label.Secrecy) bool {
	isDestination := j.tool.Writes != nil && j.tool.Writes.Key == l.argument
	if l.kind() != kind.Path || j.tool.Reads != nil || isDestination {
		return false
	}
	passesOn := j.tool.Impact == policy.High || j.tool.Writes != nil || clearance <= label.Public
	return passesOn && j.fileLabel(j.file(l)).Secrecy == label.Secret
}
