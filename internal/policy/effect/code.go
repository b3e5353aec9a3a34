package effect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

const (
	shells    = "sh bash zsh dash ash ksh source ."
	codeFiles = ".sh .bash .zsh .ps1 .bat .py .pth .ipynb .js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .go .rs .rb .rake .gemspec .java .kt .kts .gradle " +
		".groovy .scala .sbt .clj .c .h .cc .cpp .hpp .m .cs .fs .csproj .props .targets .swift .dart .php .pl .pm .t .lua .r .jl .ex .exs .erl .hs .ml .zig .cmake .bzl .so .jar .node"
	recipeFiles = "makefile gnumakefile justfile package.json composer.json deno.json cmakelists.txt .npmrc .yarnrc .conf .mk .toml .yml .yaml .ini .cfg " +
		"gradle.properties gradle-wrapper.properties maven-wrapper.properties"
)

// IsCode reports whether a build may run what a file holds.
func IsCode(file string) bool {
	name := strings.ToLower(path.Base(file))
	return path.Ext(name) == "" || listed(codeFiles+" "+recipeFiles, path.Ext(name)) || listed(recipeFiles, name) || IsManifest(file)
}

// IsShell reports whether a file is a shell script, by its first line or else its name.
func IsShell(file, text string) bool {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
		return strings.Contains(strings.TrimSpace(first)+" ", "sh ")
	}
	name := strings.ToLower(path.Base(file))
	return listed(".sh .bash .zsh", path.Ext(name)) || path.Ext(name) == "" && !listed(recipeFiles, name) && !IsManifest(name)
}

// IsSource reports whether a file is in a language that is read for its strings and calls.
func IsSource(file, text string) bool {
	return listed(codeFiles, path.Ext(file)) && !IsShell(file, text) && !IsManifest(file)
}

// Code returns the effects of text that was written to a file, or is given to an interpreter, when run runs it.
// A run that is Deep is a build, which may or may not reach the text. Of that, only what is plain to see is returned.
func (t *Table) Code(text string, run Effect) []Effect { return t.code(text, traits{}.with(text), run) }

// Seam stands between two writes to a file. It ends a statement, so reading the parts in turn is reading the whole.
const Seam = "\n#-\n"

// A Reading holds the effects of a file whose text only grows, as far as it has been read.
type Reading struct {
	Effects []Effect
	size    int
	traits  traits
}

// ReadOn is [Table.Code] for a build. Of source it reads only what is new, unless that may change the meaning of the rest.
func (t *Table) ReadOn(r Reading, text string, run Effect) Reading {
	next := Reading{size: len(text), traits: r.traits.with(text[r.size:])}
	if !IsSource(run.Target, text) || next.traits != r.traits || next.traits.spreads {
		r = Reading{}
	}
	next.Effects = slices.Concat(r.Effects, t.code(text[r.size:], next.traits, run))
	return next
}

func (t *Table) code(text string, all traits, run Effect) (effects []Effect) {
	name := strings.ToLower(path.Base(run.Target))
	switch {
	case run.Language == "patch":
		return Patch(text, run.Dirs)
	case run.Language == "pip":
		return Dependencies("requirements.txt", text)
	case listed(shells, run.Language), run.Language == "" && IsShell(name, text):
		effects, _ = t.Line(text, run.Dirs, run.Args...)
		if run.Deep && path.Ext(name) == "" && !strings.HasPrefix(text, "#!") { // as a Rakefile is
			effects = append(effects, t.source(text, all, run)...)
		}
	case listed(recipeFiles, name), listed(recipeFiles, path.Ext(name)):
		effects = t.recipes(text, run.Dirs)
		run.Deep = true
	default:
		effects = t.source(text, all, run)
	}
	if run.Deep {
		effects = slices.DeleteFunc(effects, isVague)
	}
	if name == "dockerfile" || strings.Contains(run.Target, ".github/workflows/") { // they run on another machine
		effects = slices.DeleteFunc(effects, func(e Effect) bool { return run.Deep && !isToHost(e) })
	}
	if _, block, ok := strings.Cut(text, "# /// script"); ok { // a Python script's own manifest
		block, _, _ = strings.Cut(block, "# ///")
		effects = append(effects, Dependencies("pyproject.toml", block)...)
	}
	if listed(recipeFiles, path.Ext(name)) || IsManifest(name) || name == "cmakelists.txt" || path.Ext(name) == ".properties" {
		for _, m := range registry.FindAllStringSubmatch(strings.ReplaceAll(text, `\:`, ":"), -1) {
			effects = append(effects, Effect{Kind: Fetch, Target: m[2]})
		}
	}
	return append(effects, Dependencies(run.Target, text)...)
}

var registry = regexp.MustCompile(`(?i)(distributionUrl|registry|index|source|apply\W+from|proxy|mirror|find-links|maven|<repository>(?s:.*?)<url|(?:up|down)load \S*)[\w-]*\W{1,6}(?:url\W{1,4})?(https?://[^\s"']+)`)

// isVague reports whether an effect is too uncertain to hold against code that may never run.
func isVague(e Effect) bool {
	onFile := e.Kind == Read || e.Kind == Write || e.Kind == Delete || e.Kind == Run
	byArgument := len(e.From) == 1 && e.From[0] == "$1" // whatever runs the script says where to
	switch {
	case e.Guess && (!onFile || e.Program != ""):
		return true
	case e.Unsure && (onFile || byArgument) && !slices.ContainsFunc(e.From, IsHidden):
		return true
	}
	return e.Kind == Unknown && e.Text != "" && !e.Action
}

// argv returns the line that some strings make as the words of a command, or as a line if there is one.
func argv(words []string) string {
	if len(words) == 1 || strings.Contains(words[0], " ") {
		return strings.Join(words, " ")
	}
	return shell.Join(words)
}
