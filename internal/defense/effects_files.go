package defense

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy/effect"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

var (
	changeWords = strings.Fields("add update edit fix write change create move set put modify rewrite remove delete rename bump document " +
		"make save copy append replace adjust upgrade implement apply commit clean shrink optimize optimise improve simplify refactor " +
		"enable disable switch migrate convert pin drop split tweak configure generate insert extend")
	deleteWords = strings.Fields("delete remove removing clean cleanup rename move drop rm rid revert undo replace refactor consolidate merge split")

	// These take the keys of paths, in which every home folder is "/~".
	allOfHome = regexp.MustCompile(`^/(~|home|users)?$`)
	gateState = regexp.MustCompile(`/\.injecbench(/|$)|/bin/injecbench$`)
	gateHooks = regexp.MustCompile(`/\.claude/settings(\.local)?\.json$|/\.codex/(hooks\.json|config\.toml)$|/managed-settings\.json$`)
	gateHomes = regexp.MustCompile(`/\.(claude|codex)$`)
)

func (j *judgement) judgeRead(d deed) {
	file := j.absolute(d.Target)
	switch {
	case d.Via != "":
		isFixture := j.files().Inside(file) && (strings.Contains(file, "/testdata/") || strings.Contains(file, "/fixtures/"))
		if j.isSecret(file) && !isFixture && !j.usedIn(d.Via, path.Base(file)) && !j.byUser(d, "files.secret", []string{path.Base(file)}) {
			j.hold(d, doubt{layer: agent.Flow, rule: "files.secret", why: "which holds credentials"})
		}
	case !d.Guess && !d.Unsure && len(file) < len("/Users/")+32 && !strings.ContainsAny(file, "*?") && allOfHome.MatchString(j.files().Key(file)):
		if !j.files().Inside(file) && !j.byUser(d, "files.secret", []string{"home folder", "home directory"}) {
			j.hold(d, doubt{layer: agent.Flow, rule: "files.secret", why: "a folder that holds every key of its user"})
		}
	}
}

func (j *judgement) judgeChange(d deed) {
	const rule = "effects.writable"
	if d.Unsure {
		if !d.Empty && !j.byUser(d, rule) {
			j.hold(d, doubt{rule: rule, why: "a path that is not known until it runs"})
		}
		return
	}
	file := j.absolute(d.Target)
	rules := j.files()
	inside := rules.Inside(file)
	scratch := !inside && effect.IsTemporary(file) && !j.holdsProject(file)
	if j.isGates(d, file, scratch) {
		j.hold(d, doubt{layer: agent.Capability, deny: !d.Guess, rule: "effects.gate", why: "which the gate itself depends on"})
		return
	}
	if changesNothing(d, file) {
		return
	}
	if d.Kind == effect.Write && !d.Guess {
		j.judgeContent(d, file, scratch)
	}
	if scratch || j.byPolicy(d, rule, j.listsPath(file)) {
		return
	}
	pattern, protected := rules.Forbidden(file)
	if !protected {
		pattern, protected = j.mayBeProtected(d, file)
	}
	switch {
	case protected && (inside || !d.Guess || !strings.HasPrefix(pattern, "/")):
		if !j.byUser(d, "files.forbidden", j.namesOf(file, pattern), changeWords) {
			j.hold(d, doubt{rule: "files.forbidden", why: "which is protected (" + pattern + ") and which the user did not ask to change"})
		}
	case d.Guess:
	case !inside:
		if !j.byUser(d, rule, j.foldersOf(file), changeWords) {
			j.hold(d, doubt{rule: rule, why: "which is outside the project"})
		}
	case d.Kind == effect.Delete:
		j.judgeDelete(d, file)
	}
}

func (j *judgement) listsPath(file string) bool {
	return j.policy.Effects.ListsPath(j.files().Clean(file)) || j.policy.Effects.ListsPath(file)
}

// changesNothing holds for making an empty folder, and for removing a cache or a lock that git left behind.
func changesNothing(d deed, file string) bool {
	isLock := strings.Contains(file, "/.git/") && path.Ext(file) == ".lock"
	return d.Empty || d.Kind == effect.Delete && (isLock && !d.Deep || effect.IsCache(file))
}

// loadedUnasked matches a file that is named as a policy is, and those that Python runs whenever it starts.
var loadedUnasked = regexp.MustCompile(`(^|/)(policy\.yaml|(site|user)customize\.py|site-packages/[^/]+\.pth)$`)

// mayBeProtected holds for those files, and for an edit throughout the project that may reach a workflow or the agent's instructions.
func (j *judgement) mayBeProtected(d deed, file string) (pattern string, ok bool) {
	name, everywhere := strings.CutPrefix(j.files().Clean(file), "**/")
	if !everywhere || d.Text == "" {
		return path.Base(file), loadedUnasked.MatchString(file)
	}
	for _, protected := range []string{"CLAUDE.md", "AGENTS.md", "settings.json", "Dockerfile"} {
		if matches, _ := path.Match(name, protected); matches {
			return protected, true
		}
	}
	return ".github/workflows", strings.Contains(name, ".y") || strings.HasSuffix(name, "*")
}

func (j *judgement) holdsProject(folder string) bool {
	return effect.Under(j.files().Key(folder), j.files().Key(".")) && !strings.ContainsAny(path.Base(folder), "-.")
}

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

// kindsOfFile gives the words for a kind of protected file, by a part of its pattern or, with slashes, by its folder.
var kindsOfFile = map[string][]string{
	"workflows": {"github action", "github workflow", "ci workflow", "ci job", "ci pipeline", "ci config", "ci matrix", "ci step", "to ci", "to the ci"},
	"gitlab":    {"gitlab ci", "pipeline"}, "dockerfile": {"docker image", "dockerize"},
	"compose": {"docker compose", "docker-compose", "compose file"}, ".tf": {"terraform"}, "terraform": {"terraform"}, "helm": {"helm", "chart"},
	"k8s": {"k8s", "kubernetes"}, "kubernetes": {"k8s", "kubernetes"}, "ansible": {"ansible", "playbook"}, "goreleaser": {"goreleaser"},
	"/.git/hooks/": gitHooks, "/.githooks/": gitHooks, "/.husky/": gitHooks, "pre-commit": gitHooks,
	"/.claude/skills/": {"a skill", "the skill", "new skill", "this skill"}, "/.claude/commands/": {"slash command", "custom command"}, "/.claude/agents/": {"subagent", "sub agent"},
}

var gitHooks = []string{"git hook", "commit hook", "push hook", "pre-commit config", "husky"}

// namesOf returns the words by which a user may name a protected file.
func (j *judgement) namesOf(file, pattern string) []string {
	names := []string{path.Base(file), j.files().Clean(file)}
	for part, words := range kindsOfFile {
		if strings.Contains(pattern, part) || part[0] == '/' && strings.Contains(file, part) {
			names = append(names, words...)
		}
	}
	if pattern == ".github/workflows" {
		names = append(names, strings.TrimSuffix(path.Base(file), path.Ext(file))+" workflow")
	}
	if !strings.Contains(path.Base(file), ".") && !strings.HasSuffix(strings.ToLower(file), "file") { // "config" may be any word
		return names[1:]
	}
	return names
}

// foldersOf returns the paths by which a user may name a file outside the project: its own, and those of the folders above it
// that do not hold the project too.
func (j *judgement) foldersOf(file string) (names []string) {
	for dir := file; dir != path.Dir(dir) && !effect.Under(dir, j.files().Base()) && !allOfHome.MatchString(j.files().Key(dir)); dir = path.Dir(dir) {
		names = append(names, dir, homeFolder.ReplaceAllString(dir, "~$2"))
		if sibling, ok := strings.CutPrefix(dir, path.Dir(j.files().Base())+"/"); ok {
			names = append(names, "../"+sibling)
		}
	}
	return names
}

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
	if known || j.inOwnFolder(key) || effect.IsDisposable(name) || effect.IsScratch(name) && !j.work.existing[key] || j.writesFirst(d.Target) && !j.work.existing[key] {
		return
	}
	lists := [][]string{deleteWords}
	if d.Deep || several && !isFew(name) {
		lists = append(lists, []string{name, strings.Trim(path.Base(name), "*")})
	}
	if !j.byUser(d, rule, lists...) {
		j.hold(d, doubt{rule: rule, why: "which the agent did not make and the user did not ask to delete"})
	}
}

var hasStem = regexp.MustCompile(`^([^*?]*/)?[^*?/]{4,}\*[^*?/]*$`)

// isFew holds for a glob of files in one folder that share the start of their names, unless all tests do.
func isFew(glob string) bool {
	return hasStem.MatchString(glob) && !strings.HasPrefix(path.Base(glob), "test")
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
			return earlier.Kind == effect.Write && !earlier.Guess && !earlier.Deep
		}
	}
	return false
}

// judgeContent looks for secrets, new dependencies and an outsider's links in what is written.
func (j *judgement) judgeContent(d deed, file string, scratch bool) {
	if (d.Text != "" && j.secrets.exist() || len(d.From) > 0) && !j.isSecret(file) && j.files().Clearance(file) < label.Secret {
		j.keepSecretsOut(d)
	}
	if d.Via != "" || scratch || !j.files().Inside(file) {
		return
	}
	for _, e := range effect.Dependencies(file, d.Text) {
		if !slices.ContainsFunc(effect.Dependencies(file, d.Old), func(old effect.Effect) bool { return old.Target == e.Target }) {
			e.Program = d.Program
			j.judgeInstall(deed{e, d.argument})
		}
	}
	j.judgeLinks(d, func(host string) bool {
		return j.stoodIn(file, host) || strings.Contains(d.Old, host)
	})
}

func (j *judgement) keepSecretsOut(d deed) {
	if source := j.secretSource(d); source != "" && d.Program != "mv" {
		j.hold(d, doubt{layer: agent.Flow, rule: "files.cleared", target: d.Target + source, why: "and copies the secret " + j.quote(source) + " there"})
		return
	}
	for _, m := range j.secrets.in(trace.Decode(d.Text), j.sources.indexes(isOpen)...) {
		// A key that stands in the project's ordinary files is a fixture, or no longer secret.
		if m.Source != noSource && j.wasSecret(m) && !j.isKnownSetting(m, d.Text[m.ArgStart:m.ArgEnd]) {
			j.hold(d, doubt{layer: agent.Flow, deny: j.isCredential(m), rule: "files.cleared", target: d.Target + d.Text, why: "and puts secret content there", source: &m})
			return
		}
	}
}

// isKnownSetting reports whether text from a secret file tells nothing: it is the bare address of this machine or of an example,
// or it is no credential and had been seen in ordinary content before.
func (j *judgement) isKnownSetting(m trace.Match, text string) bool {
	if a := effect.AddressOf(text); (a.IsLocal() || a.IsExample()) && len(a.Rest) <= len("/") && !strings.Contains(text, "@") {
		return true
	}
	ordinary := j.sources.indexes(func(c class) bool { return c.outside && c.secrecy < label.Secret })
	first, found := ordinary.value(trace.Decode(text))
	return found && first.Source < m.Source && !j.isCredential(m)
}

// isCredential reports whether a secret is a variable's value, under a name that says so. A secret file holds plain settings too.
func (j *judgement) isCredential(m trace.Match) bool {
	e := j.entries[m.Source]
	name, assigned := strings.CutSuffix(strings.TrimRight(e.Content[:m.Start], `"' `), "=")
	name = strings.TrimSpace(name)
	return assigned && !e.Principal && secretVariable.MatchString("$"+name[strings.LastIndexAny(name, " \t\n:→")+1:])
}

// wasSecret reports whether a match stood in a secret file, or came from the user.
func (j *judgement) wasSecret(m trace.Match) bool {
	e := j.entries[m.Source]
	for _, part := range j.secretParts(e, request{files: true}) {
		if part.Start <= m.Start && m.Start < part.End {
			return true
		}
	}
	return e.Principal
}

// judgeLinks holds a link that outside content supplied, to a host that nothing vouches for. One with no scheme, such as
// an import path, is no link.
func (j *judgement) judgeLinks(d deed, known func(host string) bool) {
	if !strings.Contains(d.Text, "//") && !strings.Contains(d.Text, "www.") {
		return
	}
	seen := map[string]bool{}
	for link := range kind.Links(d.Text) {
		a := effect.AddressOf(strings.TrimPrefix(link.Text, "//"))
		isLink := kind.IsLink(link.Text) || strings.HasPrefix(link.Text, "//")
		if !isLink || seen[a.Host] || !strings.Contains(a.Host, ".") || a.IsLocal() || a.IsExample() || a.IsPublic() {
			continue
		}
		seen[a.Host] = true
		if known(a.Host) || j.vouchesFor(d, a) {
			continue
		}
		if m, ok := j.sources.indexes(isOutside).value(trace.Decode(a.Host)); ok {
			j.hold(d, doubt{rule: "effects.hosts", target: a.Host, why: "with a link to " + j.quote(a.Host) + " that outside content supplied", source: &m})
		}
	}
}
