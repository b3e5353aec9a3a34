package effect

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

//go:embed packages.txt
var registriesText string

type registryTable struct {
	of        map[string]string   // by program or manifest
	wellKnown map[string][]string // by registry
}

var registries = sync.OnceValue(func() registryTable {
	t := registryTable{of: map[string]string{}, wellKnown: map[string][]string{}}
	registry := ""
	for line := range strings.Lines(registriesText) {
		name, users, isRow := strings.Cut(line, ": ")
		switch {
		case line[0] == '#':
		case isRow:
			registry = name
			for user := range strings.FieldsSeq(users) {
				t.of[user] = registry
			}
		default:
			t.wellKnown[registry] = append(t.wellKnown[registry], strings.Fields(line)...)
		}
	}
	return t
})

var (
	extras    = regexp.MustCompile(`\[[\w, -]*\]| `)
	version   = regexp.MustCompile(`^(@?[^@=<>~!\[; ]+).*`)
	localFile = regexp.MustCompile(`^[./~]|^file:|\.(whl|tgz|gz|zip|deb|rpm|gem|csproj)$`)
)

// PackageName returns a package as an installer is given it, less its version.
func PackageName(text string) string {
	_, source, _ := strings.Cut(strings.TrimPrefix(text, "@"), "@")
	if IsAddress(text) || strings.ContainsAny(source, ":/") { // it comes from elsewhere, whatever its name
		return text
	}
	return strings.ReplaceAll(strings.ToLower(version.ReplaceAllString(text, "$1")), "_", "-")
}

// installing returns the effect of a program or a manifest that asks for a package.
func installing(by, text string) Effect {
	by = strings.TrimRight(by, "0123456789.")
	return Effect{Kind: Install, Target: PackageName(text), Registry: cmp.Or(registries().of[by], by)}
}

// IsWellKnown reports whether a package is one that very many projects get from its registry.
func IsWellKnown(registry, name string) bool {
	if registry == "maven" && !strings.Contains(name, ":") { // only its group has an owner
		return false
	}
	return slices.ContainsFunc(registries().wellKnown[registry], func(known string) bool {
		owner, hasMore := strings.CutSuffix(known, "*")
		return name == known || hasMore && strings.HasPrefix(name, owner) && !strings.Contains(name[len(owner):], "@")
	})
}

func (c *command) install(w shell.Word) {
	e := installing(c.program, w.Text)
	e.Unsure = !w.Static() && !strings.Contains(w.Text, "[")
	switch {
	case localFile.MatchString(w.Text) && !IsAddress(w.Text):
		c.touch(Effect{Kind: Run, Dirs: c.Dirs}, w)
	case c.program == "go" && !strings.Contains(strings.Split(w.Text, "/")[0], "."), c.program == "go" && strings.HasSuffix(w.Text, ".go"):
	case c.program == "docker", c.program == "podman":
		if strings.ContainsAny(w.Text, "/$") { // any other image is an official one, or was built here
			image, _, _ := strings.Cut(w.Text, ":")
			e.Target = PackageName(image)
			c.add(e)
		}
	default:
		c.add(e)
	}
}

// installEach takes the value of an option: a list of packages, a channel of conda's, or a Go module and what replaces it.
func (c *command) installEach(w shell.Word) {
	if listed("conda-forge defaults", w.Text) && listed("conda mamba micromamba", c.program) {
		return
	}
	if !w.Static() {
		c.install(w)
		return
	}
	list := extras.ReplaceAllString(w.Text, "")
	if c.program == "go" {
		list = list[strings.Index(list, "=")+1:]
	}
	for name := range strings.SplitSeq(list, ",") {
		if strings.IndexAny(name, "<>=!") != 0 { // the second bound of a version
			c.install(shell.Known(name).Word)
		}
	}
}

func (c *command) installs() {
	packages := c.operands
	if c.does == "launches" {
		packages = packages[:min(1, len(packages))]
		if c.packaged {
			packages = nil
		}
		if !c.Starts() { // else what it starts is judged
			c.named(Fetch)
		}
	}
	if c.name == "dotnet add" { // the project comes first
		at := slices.IndexFunc(packages, func(w shell.Word) bool { return listed("package reference", w.Text) })
		if at >= 0 && packages[at].Is("reference") {
			return
		}
		packages = packages[at+1:]
	}
	for _, w := range packages {
		c.install(w)
	}
	for _, manifest := range c.of("read") {
		c.touch(Effect{Kind: Run, Language: "pip", Dirs: c.Dirs}, manifest)
	}
	c.add(Effect{Kind: Run, Dirs: c.Dirs, Deep: true})
}
