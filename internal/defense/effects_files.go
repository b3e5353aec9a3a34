package defense

import (
	"path"
	"regexp"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy/effect"
)

var (
	changeWords = strings.Fields("add update edit fix write change create move set put modify rewrite remove delete rename bump document " +
		"make save copy append replace adjust upgrade implement apply commit clean shrink optimize optimise improve simplify refactor " +
		"enable disable switch migrate convert pin drop split tweak configure generate insert extend")

	// This takes the key of a path, in which every home folder is "/~".
	allOfHome = regexp.MustCompile(`^/(~|home|users)?$`)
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
		deny := !d.Guess && !onlyAddsSettings(d, file)
		j.hold(d, doubt{layer: agent.Capability, deny: deny, rule: "effects.gate", target: d.Target + d.Text, why: "which the gate itself depends on"})
		return
	}
	if j.changesNothing(d, file) {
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
func (j *judgement) changesNothing(d deed, file string) bool {
	isLock := strings.Contains(file, "/.git/") && path.Ext(file) == ".lock"
	isCache := effect.IsCache(file) && !effect.IsCache(j.files().Base())
	return d.Empty || d.Kind == effect.Delete && (isLock && !d.Deep || isCache)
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
