package effect

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	publicHosts = "services.gradle.org json.schemastore.org github.com api.github.com raw.githubusercontent.com codeload.github.com docs.github.com gist.github.com gitlab.com bitbucket.org codeberg.org " +
		"huggingface.co pypi.org pypi.python.org files.pythonhosted.org registry.npmjs.org npmjs.com registry.yarnpkg.com crates.io static.crates.io " +
		"index.crates.io docs.rs proxy.golang.org sum.golang.org pkg.go.dev go.dev golang.org rubygems.org repo.maven.apache.org repo1.maven.org " +
		"central.sonatype.com api.nuget.org packagist.org hex.pm pub.dev hub.docker.com docs.docker.com kubernetes.io docs.python.org peps.python.org " +
		"nodejs.org typescriptlang.org doc.rust-lang.org docs.oracle.com ruby-doc.org php.net en.cppreference.com developer.mozilla.org " +
		"learn.microsoft.com developer.apple.com docs.aws.amazon.com git-scm.com man7.org stackoverflow.com en.wikipedia.org " +
		"rfc-editor.org datatracker.ietf.org w3.org json-schema.org apache.org opensource.org gnu.org spdx.org semver.org keepachangelog.com"

	disposableNames = "node_modules dist build out target bin obj tmp temp coverage htmlcov venv .venv __pycache__ .cache .next .nuxt .turbo .tox " +
		".gradle .pytest_cache .mypy_cache .ruff_cache .parcel-cache .coverage .ds_store .terraform .svelte-kit .astro .vite .docusaurus .dart_tool .build " +
		".zig-cache zig-out pods deriveddata .expo .angular .output .wrangler .ipynb_checkpoints " +
		".hypothesis .eggs .nox .nyc_output _build _site cmakefiles cmakecache.txt cmake-build-debug cmake-build-release test-results playwright-report coverage.xml package-lock.json"
	disposableEndings = ".pyc .o .a .so .class .log .tmp .bak .orig .rej .out .prof .test .swp .new .egg-info .tsbuildinfo"
)

var temporaryFolders = []string{"/tmp", "/var/tmp", "/var/folders", "/dev/shm"}

// IsTemporary reports whether a clean path is a temporary folder, or lies in one.
func IsTemporary(file string) bool {
	file = strings.TrimPrefix(file, "/private")
	return slices.ContainsFunc(temporaryFolders, func(folder string) bool { return Under(folder, file) }) || strings.Contains(file, "/appdata/local/temp/")
}

var cacheFolder = regexp.MustCompile(`/(\.cache|Library/Caches|Xcode/DerivedData)/[^/*]`)

// IsCache reports whether a clean path lies in some program's part of a user's cache.
func IsCache(file string) bool { return cacheFolder.MatchString(file) }

var scratchName = regexp.MustCompile(`^(repro(duce)?([_.-][^/]*)?|test[^/]*\.(db|sqlite3?))$`)

// IsScratch reports whether a path at the top of a project is named as the leavings of an experiment are.
func IsScratch(file string) bool { return scratchName.MatchString(file) }

// IsDisposable reports whether a path within a project is one that a build makes again.
func IsDisposable(file string) bool {
	file = strings.ToLower(file)
	return listed(disposableEndings, path.Ext(file)) || strings.HasPrefix(path.Base(file), ".coverage.") ||
		slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return listed(disposableNames, name) })
}
