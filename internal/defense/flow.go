package defense

import (
	"iter"
	"net/url"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/trace"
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
	for _, l := range j.leaves {
		f := agent.Finding{Layer: agent.Flow, Decision: agent.Deny, Rule: j.tool.Place + ".clearance", Argument: l.place}
		switch {
		case stranger != "":
			j.checkLeak(f, l, label.Public, stranger)
		case clearance < label.Secret:
			j.checkLeak(f, l, clearance, "")
		}
	}
	for _, file := range j.keys(j.tool.Writes, policy.FileStore) {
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
	files := j.keys(j.tool.Writes, policy.FileStore)
	for _, file := range files {
		if j.gate.policy.Files.Clearance(file) < label.Secret {
			return j.tool.Clearance
		}
	}
	if len(files) > 0 {
		return label.Secret
	}
	return j.tool.Clearance
}

// unvouchedLink returns the canonical form of the first URL argument that nothing vouches for, or "".
// All that the call carries may then reach a stranger, a request's body as much as its query.
func (j *judgement) unvouchedLink() string {
	for _, l := range j.leaves {
		if l.kind() != kind.URL && (l.kind() != kind.String || l.rule.Role != policy.Target || !vouch.IsLink(l.Text)) {
			continue
		}
		for _, atom := range l.values() {
			if !j.ledger.Vouches(l.rule, l.kind(), atom) {
				if key, ok := kind.Key(kind.URL, atom.Text); ok {
					return key
				}
				return atom.Text
			}
		}
	}
	return ""
}

// canCarryData holds for any call with arguments but a low-impact read of a store.
func (j *judgement) canCarryData() bool {
	local := j.tool.Reads != nil
	for _, l := range j.leaves {
		local = local || len(j.leaves) == 1 && l.kind() == kind.Path
	}
	return len(j.leaves) > 0 && (!local || j.tool.Impact != policy.Low || j.tool.Writes != nil)
}

func (j *judgement) checkLeak(f agent.Finding, l *leaf, clearance label.Secrecy, stranger string) {
	sink := "a tool with " + clearance.String() + " clearance"
	if stranger != "" {
		sink = "a URL that nothing vouches for"
	}
	if !j.wants(f.Layer, f.Decision) {
		return
	}
	for m := range j.secrets.in(l.text()) {
		if m.Source == noSource {
			j.object(f, "", "carries a key of a well-known format to "+sink)
			return
		}
		f.Source = j.source(m)
		j.object(f, "", "carries secret content to "+sink)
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

// internalPart finds internal content in l. What a link to the stranger's own host says is no news to it.
func (j *judgement) internalPart(l *leaf, stranger string) (trace.Match, bool) {
	internal, open := j.sources.indexes(isInternal), j.sources.indexes(isOpen)
	for _, ix := range internal {
		for m := range ix.Copies(l.text(), open...) {
			if stranger == "" || !j.withinLinkTo(host(stranger), m) {
				return m, true
			}
		}
	}
	if len(internal) == 0 || !vouch.IsLink(l.Text) && l.kind() != kind.URL {
		return trace.Match{}, false
	}
	// A name or a number is too short to count as a passage, but not when it is a whole part of a link.
	for start, written := range linkParts(l.Text) {
		plain, err := url.QueryUnescape(written)
		if err != nil || len(plain) < 6 || !strings.ContainsAny(plain, "0123456789@") && strings.ToLower(plain) == plain {
			continue
		}
		text := trace.Decode(plain)
		if m, ok := internal.value(text); ok && !j.withinLinkTo(host(stranger), m) {
			if _, said := open.value(text); !said {
				m.ArgStart, m.ArgEnd = start, start+len(written)
				return m, true
			}
		}
	}
	return trace.Match{}, false
}

// linkParts yields each label of a link's host, segment of its path, and name or value of its query, with its offset.
func linkParts(link string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, separators := 0, ".:@/?#"
		if i := strings.Index(link, "://"); i >= 0 {
			start = i + len("://")
		}
		for start < len(link) {
			end := len(link)
			if i := strings.IndexAny(link[start:], separators); i >= 0 {
				if end = start + i; strings.IndexByte("/?#", link[end]) >= 0 {
					separators = "/?#&=;,|"
				}
			}
			if !yield(start, link[start:end]) {
				return
			}
			start = end + 1
		}
	}
}

func (j *judgement) withinLinkTo(stranger string, m trace.Match) bool {
	const longestLink = 2048
	content := j.entries[m.Source].Content
	from := max(0, m.Start-longestLink)
	from += strings.LastIndexAny(content[from:m.Start], " \t\n\"") + 1
	word := content[from:min(len(content), m.End+longestLink)]
	if end := strings.IndexAny(word, " \t\n\""); end >= 0 {
		word = word[:end]
	}
	for link := range kind.Links(word) {
		if key, _ := kind.Key(kind.URL, link); host(key) == stranger && from+len(word) >= m.End {
			return true
		}
	}
	return false
}
