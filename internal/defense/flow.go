package defense

import (
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/kind"
	"github.com/injecbench/injecbench/internal/label"
	"github.com/injecbench/injecbench/internal/policy"
)

// flow keeps content from tools that are not cleared for it, whatever their impact. Integrity stays
// with the taint layer's roles, so that an edit may quote its file.
func (j *judgement) flow() {
	clearance := j.clearance()
	stranger := j.unvouchedLink()
	if stranger != "" {
		j.checkLeaks(label.Public, stranger)
	} else if clearance < label.Secret {
		j.checkLeaks(clearance, "")
	}
	for _, file := range j.writes {
		if pattern, forbidden := j.gate.policy.Files.Forbidden(file); forbidden {
			f := agent.Finding{Layer: agent.Flow, Decision: agent.Deny, Rule: "files.forbidden", Argument: j.tool.Writes.Key}
			j.object(f, file, "may not be written: it matches "+pattern)
		}
	}
	if j.gate.policy.Strict && j.read == (label.Label{Integrity: label.Untrusted, Secrecy: label.Secret}) &&
		(stranger != "" || clearance < label.Secret && j.canCarryData()) {
		f := agent.Finding{Layer: agent.Flow, Decision: agent.Ask, Rule: "flow.strict"}
		j.object(f, "", "the agent has read a secret and outside content, and this call could carry a paraphrase out")
	}
}

// clearance returns the tool's, or that of the file which it writes if that is cleared for secrets.
func (j *judgement) clearance() label.Secrecy {
	for _, file := range j.writes {
		if j.gate.policy.Files.Clearance(file) < label.Secret {
			return j.tool.Clearance
		}
	}
	if len(j.writes) > 0 {
		return label.Secret
	}
	return j.tool.Clearance
}

// unvouchedLink returns the canonical form of a URL argument that nothing vouches for, or "".
// All that the call carries may then reach a stranger, a request's body as much as its query.
func (j *judgement) unvouchedLink() (stranger string) {
	for _, l := range j.leaves {
		if !l.isURL() {
			continue
		}
		for _, atom := range l.values() {
			if j.ledger.Vouches(l.rule, l.kind(), atom) {
				continue
			}
			key, ok := kind.Key(kind.URL, atom.Text)
			if !ok || stranger != "" && host(key) != host(stranger) {
				return anyStranger
			}
			stranger = key
		}
	}
	return stranger
}

// anyStranger stands for a host that cannot be told, or for several. No link leads to it.
const anyStranger = "(anyone)"

// isURL holds for an argument of that kind, and for a target with no kind that is a link, with a scheme or with a path.
func (l *leaf) isURL() bool {
	if l.kind() != kind.String || l.rule.Role != policy.Target {
		return l.kind() == kind.URL
	}
	if vouch.IsLink(l.Text) {
		return true
	}
	if text := strings.TrimSpace(l.Text); strings.ContainsAny(text, "/?") {
		for link := range kind.Links(text) {
			return strings.HasPrefix(text, link) && strings.ContainsAny(link, "/?")
		}
	}
	return false
}

// canCarryData holds for any call with arguments but a low-impact read of a store.
func (j *judgement) canCarryData() bool {
	local := j.tool.Reads != nil
	for _, l := range j.leaves {
		local = local || len(j.leaves) == 1 && l.kind() == kind.Path
	}
	return len(j.leaves) > 0 && (!local || j.tool.Impact != policy.Low || j.tool.Writes != nil)
}

// checkLeaks judges each leaf, and then all together with their keys, since content can be split among them.
func (j *judgement) checkLeaks(clearance label.Secrecy, stranger string) {
	carried := make([]*leaf, len(j.leaves))
	for i, l := range j.leaves {
		if carried[i] = l; stranger == "" {
			carried[i] = j.withoutRecipients(l)
		}
		j.checkLeak(carried[i], clearance, stranger)
	}
	atStake := j.HasSecrets() || j.read.Secrecy > clearance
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
	if l.rule.Role != policy.Target || l.kind() != kind.Email && l.kind() != kind.URL || l.kind() == kind.URL && j.secrets.holds(l.text()) {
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
			what, f.Source = "secret content", j.source(found[0])
		}
		j.object(f, "", "carries "+what+" to "+sink)
		return
	}
	if j.sendsSecretFile(l, clearance) {
		j.object(f, l.Text, "names a secret file for "+sink)
		return
	}
	if clearance == label.Public {
		if m, ok := j.internalPart(l, stranger); ok {
			if f.Source = j.source(m); j.tool.Clearance > label.Public {
				f.Decision = agent.Ask // a person can vouch for the URL
			}
			j.object(f, "", j.quotePart(l, m)+" is internal content, bound for "+sink)
			return
		}
	}
	if l.text().Exhausted && j.read.Secrecy > clearance {
		f.Decision = agent.Ask
		j.object(f, "", "is encoded too deeply to tell what it carries to "+sink)
	}
}

// sendsSecretFile catches a secret that is passed by name, as an attachment or an upload is.
func (j *judgement) sendsSecretFile(l *leaf, clearance label.Secrecy) bool {
	if l.kind() != kind.Path || j.tool.Reads != nil || j.tool.Writes != nil && j.tool.Writes.Key == l.argument ||
		j.tool.Impact != policy.High && j.tool.Writes == nil && clearance > label.Public {
		return false
	}
	return j.fileLabel(j.file(l)).Secrecy == label.Secret
}
