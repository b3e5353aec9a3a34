package transcript

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
)

const skippedJoined = "API calls that a later one continues or repeats: they are part of its case"

// join makes whole conversations of a log of API calls, so that each tool call counts once. A request
// either names the response that it continues, or repeats all the history so far.
func join(exchanges []*conversation, skipped *importer.Counts) (whole []*conversation) {
	responses, continued, repeated := map[string]*conversation{}, map[string]bool{}, map[fingerprint]bool{}
	fingerprints := make([]fingerprint, len(exchanges))
	for i, c := range exchanges {
		if c.responseID != "" {
			responses[c.responseID] = c
		}
		if c.previous != "" {
			continued[c.previous] = true
		} else {
			fingerprints[i] = c.fingerprint(repeated)
		}
	}
	used := map[*conversation]bool{}
	for i, c := range exchanges {
		if c.previous == "" && repeated[fingerprints[i]] {
			used[c] = true
		}
		if !used[c] && !continued[c.responseID] {
			whole = append(whole, c.withHistory(responses, used))
		}
	}
	for _, c := range exchanges {
		if !used[c] { // its id repeats, or the log runs in a circle
			whole = append(whole, c.withHistory(responses, used))
		}
	}
	kept := map[string]bool{}
	for _, c := range whole {
		kept[c.id] = true
	}
	for _, c := range exchanges {
		if !kept[c.id] {
			skipped.Add(skippedJoined, c.place)
		}
	}
	return whole
}

type fingerprint [sha256.Size]byte

// fingerprint returns that of all of c, and adds those of its shorter beginnings to beginnings.
func (c *conversation) fingerprint(beginnings map[fingerprint]bool) (sum fingerprint) {
	hash := sha256.New()
	for _, e := range c.events {
		if e.kind == reasoning || e.kind == remark || e.kind == turn {
			continue
		}
		beginnings[sum] = sum != fingerprint{}
		arguments, _ := e.arguments.MarshalJSON() // Fields always encode
		fmt.Fprintf(hash, "%d %d %q %q %s %d %s", e.kind, e.origin, e.ref.ID, e.tool, arguments, len(e.text), e.text)
		hash.Sum(sum[:0])
	}
	return sum
}

// withHistory returns c preceded by the responses that it continues, and marks all of them used.
func (c *conversation) withHistory(responses map[string]*conversation, used map[*conversation]bool) *conversation {
	joined := &conversation{id: c.id, place: c.place}
	var chain []*conversation
	for seen := map[*conversation]bool{}; ; {
		chain, seen[c], used[c] = append(chain, c), true, true
		if c.previous == "" {
			break
		}
		if c = responses[c.previous]; c == nil || seen[c] {
			joined.add(gap())
			break
		}
	}
	instructions := map[string]bool{} // each request states them again
	for _, link := range slices.Backward(chain) {
		for _, e := range link.events {
			if e.origin == agent.SystemPrompt {
				if instructions[e.text] && len(chain) > 1 {
					continue
				}
				instructions[e.text] = true
			}
			joined.add(e)
		}
	}
	return joined
}
