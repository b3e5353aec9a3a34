package effect

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// The lines that declare a dependency, by the name of the manifest.
var manifests = map[string]func() *regexp.Regexp{
	"package.json":     whenNeeded(`"(@?[\w./-]+)" *: *"([~^<>=v]*\d|\*|latest|next|npm:|git|https?:|workspace:)`),
	"composer.json":    whenNeeded(`"([\w.-]+/[\w.-]+)" *: *"`),
	"requirements.txt": whenNeeded(`(?m)^([A-Za-z][\w.-]*|git\+\S+)(\[.*\])? *([=<>~!]=|[<>;@#]|\r?$)`),
	"pyproject.toml":   whenNeeded(`(?m)["']([A-Za-z][\w.-]*)(\[.*\])? *[=<>~]=|^([\w.-]+) *= *"[~^>]`),
	"environment.yml":  whenNeeded(`(?m)^ *- +([\w.-]+) *([=<>].*)?\r?$`),
	"pipfile":          whenNeeded(`(?m)^([\w.-]+) *= *"[*=<>~]`),
	".csproj":          whenNeeded(`PackageReference Include="([\w.-]+)`),
	"cargo.toml":       whenNeeded(`(?m)^([\w-]+) *= *("[~^=]?\d|\{.*(version|git))`),
	"go.mod":           whenNeeded(`(?m)^\s*(?:require |.*=> )?([\w.-]+\.\w+/\S+) v\d`),
	"mix.exs":          whenNeeded(`\{:(\w+), *(?:"|git|github)`),
	"package.swift":    whenNeeded(`\.package\(.*url: *"([^"]+)`),
	"gemfile":          whenNeeded(`gem +["']([\w.-]+)`),
	"build.gradle":     whenNeeded(`["']([\w.-]+:[\w.-]+):[\w.-]+["']`),
	"pom.xml":          whenNeeded(`<artifactId>([\w.-]+)<`),
}

// whenNeeded keeps a pattern out of the start of the process, which a hook pays for at every call.
func whenNeeded(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// manifestOf returns the key of manifests for a file, or "".
func manifestOf(file string) string {
	name := strings.TrimSuffix(strings.ToLower(path.Base(file)), ".kts")
	if strings.HasPrefix(name, "requirements") && path.Ext(name) == ".txt" {
		name = "requirements.txt"
	}
	if name == "setup.py" {
		name = "pyproject.toml"
	}
	for _, key := range []string{name, path.Ext(name)} {
		if manifests[key] != nil {
			return key
		}
	}
	return ""
}

var (
	requirements = regexp.MustCompile(`(dependencies|requires) *= *\[[^\]]*`)
	unversioned  = regexp.MustCompile(`(["'][\w.-]+)(["'])`)
	// A dependency that comes from elsewhere, whatever its name.
	foreign = regexp.MustCompile(`(?:"npm:| @ |\bgit *[:=] *["'])([^\s"']+)`)
	// The same in package.json, where a repository or an address stands in place of the version.
	hosted = regexp.MustCompile(`"([a-z0-9@/._-]+)" *: *"((?:git[a-z+]*|bitbucket|https?):[^"]+|[\w-]+/[\w-]+(?:#[^"]*)?)"`)
)

const (
	noPackages = "version edition rust-version resolver node python requires-python url homepage bugs repository funding conda-forge defaults"
	pathKeys   = "directory main module types typings browser source import require default bin doc lib test example extends preset type"
)

// IsManifest reports whether a file declares a project's dependencies.
func IsManifest(file string) bool { return manifestOf(file) != "" }

// Dependencies returns the installing of each package that this text of a manifest declares.
func Dependencies(file, text string) (effects []Effect) {
	manifest := manifestOf(file)
	if manifest == "" || text == "" {
		return nil
	}
	text = lineNumber.ReplaceAllString(text, "")
	text = requirements.ReplaceAllStringFunc(text, func(list string) string { return unversioned.ReplaceAllString(list, "$1>=$2") })
	for _, m := range append(manifests[manifest]().FindAllStringSubmatch(text, -1), foreign.FindAllStringSubmatch(text, -1)...) {
		name := m[1]
		if name == "" {
			name = m[len(m)-1]
		}
		if !listed(noPackages, name) {
			effects = append(effects, installing(manifest, name))
		}
	}
	if manifest == "package.json" {
		for _, m := range hosted.FindAllStringSubmatch(text, -1) {
			if !listed(noPackages+" "+pathKeys, m[1]) {
				effects = append(effects, installing(manifest, m[2]))
			}
		}
	}
	return effects
}

var imports = regexp.MustCompile(`(?m)^(?: *\d+(?:→|\t))?\s*(?:import )?(?:[\w.]+ )?"([\w-]+\.[\w.-]+(/[\w.-]+){1,2})[^" ]*"\s*$`)

// Imports returns the installing of each module that Go source imports.
func Imports(text string) (effects []Effect) {
	for _, m := range imports.FindAllStringSubmatch(text, -1) {
		effects = append(effects, installing("go", m[1]))
	}
	return effects
}
