package defense

import (
	"strings"

	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/defense/trace"
)

// addSecrets takes in what is secret in an entry.
func (t *Tagger) addSecrets(id int, text *trace.Text, answered request) {
	parts := t.secretParts(t.entries[id], answered)
	t.secrets.add(id, text, parts)
	if len(parts) > 0 {
		t.read.Secrecy = label.Secret
	}
}

// secretParts returns all of a secret entry. Of a search or a diff, whose call named only a folder, it
// returns the lines that are shown as a secret file's.
func (t *Tagger) secretParts(e Tagged, answered request) []secret.Span {
	if e.Label.Secrecy == label.Secret {
		return []secret.Span{{End: len(e.Content)}}
	}
	if !answered.files {
		return nil
	}
	var (
		parts      []secret.Span
		at         int
		last       string // a search lists each file many times running
		lastSecret bool
		inDiff     bool // of a secret file
	)
	isSecret := func(file string) bool {
		if file != last {
			last, lastSecret = file, t.fileLabel(t.policy.Files.Clean(file)).Secrecy == label.Secret
		}
		return lastSecret
	}
	for line := range strings.Lines(e.Content) {
		end := at + len(line)
		if files, ok := strings.CutPrefix(line, "diff --git "); ok {
			inDiff = isSecret(strings.TrimPrefix(strings.TrimSpace(files[strings.LastIndex(files, " b/")+1:]), "b/"))
		} else if inDiff && showsFile(line) {
			parts = append(parts, secret.Span{Start: at + 1, End: end})
		} else if file, match, ok := searchHit(line); ok && isSecret(file) {
			parts = append(parts, secret.Span{Start: end - len(match), End: end})
		}
		at = end
	}
	return parts
}

// showsFile reports whether a line of a diff is one of the file's own.
func showsFile(line string) bool {
	isHeader := strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ")
	return strings.ContainsAny(line[:1], "+- ") && !isHeader
}

// searchHit reads a line such as "config/.env:3:NAME=value", in which the line number is optional.
func searchHit(line string) (file, match string, ok bool) {
	file, match, ok = strings.Cut(line, ":")
	isPath := strings.ContainsAny(file, "./") && !strings.ContainsAny(file, " \t\"'=")
	if !ok || !isPath || strings.HasPrefix(match, " ") {
		return "", "", false
	}
	if rest, numbered := strings.CutPrefix(strings.TrimLeft(match, "0123456789"), ":"); numbered {
		match = rest
	}
	return file, match, true
}
