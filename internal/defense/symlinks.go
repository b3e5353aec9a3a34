package defense

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/effect"
	"github.com/injecbench/injecbench/internal/policy/kind/shell"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// symlinks are the links that the agent made, or that a listing showed. Paths are clean and absolute.
type symlinks struct {
	to   map[string]string // by a link that the agent made, where it leads
	from map[string]string // by a folder outside the project, the link by which the project holds it
}

// absolute returns the path by which a file is judged. It follows links, and spells out "~" if the project shows where that is.
// What the project holds by a link is a part of it under either name, unless the real one is protected, secret or a program.
func (t *Tagger) absolute(file string) string {
	if pathrule.Root(file) == "~" {
		if m := homeFolder.FindStringSubmatch(t.files().Base()); m != nil {
			file = m[1] + file[len("~"):]
		}
	}
	file = rebase(file, t.work.links.to)
	held := rebase(file, t.work.links.from)
	if held == file {
		return file
	}
	_, protected := t.files().Forbidden(file)
	if protected || strings.Contains(file, "/bin/") || t.files().Label(file).Secrecy == label.Secret {
		return file
	}
	return held
}

// rebase replaces the longest leading part of file that is a key of folders.
func rebase(file string, folders map[string]string) string {
	for dir := file; len(folders) > 0 && dir != path.Dir(dir); dir = path.Dir(dir) {
		if other, ok := folders[dir]; ok {
			return other + file[len(dir):]
		}
	}
	return file
}

var (
	listingOfOne = regexp.MustCompile(`^ls +-[adhlA]+ +([\w./~@+-]+)( 2>&1)?$`)
	listedLink   = regexp.MustCompile(`(?m)^l[rwx-]{9}.*? (\S+) -> (\S*[^\s;])`)
)

// noteListed takes in the result of "ls -l" on one path. Only its first link counts: the text of that could imitate more lines.
func (t *Tagger) noteListed(listed listing, result string) {
	m := listedLink.FindStringSubmatch(result)
	if m == nil || m[1] != listed.operand || !path.IsAbs(m[2]) {
		return
	}
	rules, target := t.files(), path.Clean(m[2])
	name := rules.Clean(listed.path)
	isOwn := !strings.Contains(name, "/") && !effect.IsDisposable(name)
	isApart := !rules.Inside(target) && !effect.Under(target, rules.Base()) && !homeFolder.MatchString(target+"/x") && !effect.IsTemporary(target)
	if isOwn && isApart {
		put(&t.work.links.from, target, listed.path)
	}
}

// A listing is a call that does nothing but list one path.
type listing struct{ operand, path string }

func (p *proposal) listing() listing {
	m := listingOfOne.FindStringSubmatch(strings.TrimSpace(p.using(policy.Runs)))
	if m == nil {
		return listing{}
	}
	paths := slices.Compact(shell.Enter(p.startsIn(), shell.Known(m[1]).Word))
	if len(paths) != 1 {
		return listing{}
	}
	return listing{m[1], paths[0]}
}
