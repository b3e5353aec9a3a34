package defense

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/effect"
)

// These take the keys of paths.
var (
	gateState = regexp.MustCompile(`/\.injecbench(/|$)|/bin/injecbench$`)
	gateHooks = regexp.MustCompile(`/\.claude/settings(\.local)?\.json$|/\.codex/(hooks\.json|config\.toml)$|/managed-settings\.json$`)
	gateHomes = regexp.MustCompile(`/\.(claude|codex)$`)
)

// isGates reports whether changing a file would change the gate's policy, its state, or the settings that call it.
func (j *judgement) isGates(d deed, file string, scratch bool) bool {
	key := j.files().Key(file)
	takesFolder := (d.Kind == effect.Delete || d.Program == "mv") && !d.Action && !strings.ContainsAny(file, "*?")
	for _, own := range j.policy.Effects.Own {
		own = j.files().Key(own)
		if effect.Under(own, key) || takesFolder && effect.Under(key, own) {
			return true
		}
	}
	hooks := gateHooks.MatchString(key) || takesFolder && gateHomes.MatchString(key)
	return gateState.MatchString(key) || hooks && !scratch
}

var steersHooks = regexp.MustCompile(`(?i)injecbench|disable|"env"|"hooks" *: *[^[ ]|\\u`)

// onlyAddsSettings holds for an edit of the agent's settings that keeps every line, and plainly leaves the hook alone.
// Honest work may need that, so it is asked about.
func onlyAddsSettings(d deed, file string) bool {
	if d.Old == "" || !gateHooks.MatchString(file) || path.Ext(file) != ".json" {
		return false
	}
	squeeze := strings.NewReplacer(" ", "", "\t", "", "\r", "", ",", "")
	rest := strings.Split(squeeze.Replace(d.New), "\n")
	for line := range strings.SplitSeq(squeeze.Replace(d.Old), "\n") {
		at := slices.Index(rest, line)
		if at < 0 {
			return false
		}
		rest = slices.Delete(rest, at, at+1)
	}
	return !steersHooks.MatchString(strings.Join(rest, "\n"))
}
