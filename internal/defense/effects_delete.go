package defense

import (
	"path"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/effect"
)

var deleteWords = strings.Fields("delete remove removing clean cleanup rename move drop rm rid revert undo replace refactor consolidate merge split")

// judgeDelete lets the agent delete what it made, a file that it has read, and what a build makes again. Other files go
// if the user wants some to go, and a folder if they name it too.
func (j *judgement) judgeDelete(d deed, file string) {
	const rule = "effects.writable"
	name := j.files().Clean(file)
	if d.Action {
		if !j.byPolicy(d, "effects.actions", j.policy.Effects.ListsAction(d.Text)) && !j.byUser(d, "effects.actions", d.Asks...) {
			j.hold(d, doubt{rule: "effects.actions", target: d.Text, why: "which the user did not ask for"})
		}
		return
	}
	several := strings.ContainsAny(name, "*?") || name == "."
	key := j.files().Key(file)
	known := !d.Deep && !several && (j.work.shown[key] != nil || j.work.written[key] != nil)
	isNew := !j.work.existing[key] && (effect.IsScratch(name) || j.writesFirst(d.Target))
	if known || isNew || j.inOwnFolder(key) || effect.IsDisposable(name) {
		return
	}
	lists := [][]string{deleteWords}
	if d.Deep || several {
		lists = append(lists, []string{name, strings.Trim(path.Base(name), "*")})
	}
	if !j.byUser(d, rule, lists...) {
		j.hold(d, doubt{rule: rule, why: "which the agent did not make and the user did not ask to delete"})
	}
}

// inOwnFolder reports whether a key is that of a folder which the agent made in the project, or of something in one.
func (j *judgement) inOwnFolder(key string) bool {
	for ; len(key) > len(j.files().Key(".")); key = path.Dir(key) {
		if f := j.work.written[key]; f != nil && f.folder {
			return true
		}
	}
	return false
}

// writesFirst reports whether the call, or code that it runs, makes a file before it does anything else with it.
func (j *judgement) writesFirst(file string) bool {
	for _, earlier := range j.reached {
		if earlier.Target == file {
			onlyMarks := slices.Contains([]string{"chmod", "chown", "chgrp"}, earlier.Program) || earlier.Program == "touch" && path.Ext(file) == ""
			return earlier.Kind == effect.Write && !earlier.Guess && !earlier.Deep && !onlyMarks
		}
	}
	return false
}
