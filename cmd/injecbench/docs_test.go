package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const checkout = "../.."

// manual returns the pages under docs.
func manual() []string {
	return must(filepath.Glob(checkout + "/docs/*.md"))
}

func TestDocLinksResolve(t *testing.T) { checkLinks(t, checkout) }

func TestDocLinksResolveInAnArchive(t *testing.T) {
	if _, err := exec.LookPath("make"); err != nil {
		t.Skip("archives are built with make")
	}
	archive := t.TempDir()
	output(t, nil, "make", "-C", checkout, "dist-files", "DEST="+archive)
	checkLinks(t, archive)
}

// checkLinks follows each link of the README, the changelog and the manual under root.
func checkLinks(t *testing.T, root string) {
	t.Helper()
	link := regexp.MustCompile(`\]\(([^):]+)\)`) // a target with a scheme is someone else's
	codeSpan := regexp.MustCompile("`[^`\n]*`")
	for _, page := range append(must(filepath.Glob(root+"/docs/*.md")), root+"/README.md", root+"/CHANGELOG.md") {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(page), ""), -1) {
			path, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if path != "" {
				target = filepath.Join(filepath.Dir(page), path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(target), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

func TestREADMELinksEveryPage(t *testing.T) {
	readme := prose(checkout + "/README.md")
	for _, page := range manual() {
		if !strings.Contains(readme, "(docs/"+filepath.Base(page)+")") {
			t.Errorf("README.md has no link to %s", page)
		}
	}
}

func TestEveryCommandHasASection(t *testing.T) {
	_, listing, _ := strings.Cut(string(output(t, nil, "injecbench", "--help")), "Available Commands:")
	commands := regexp.MustCompile(`(?m)^  ([a-z]+) `).FindAllStringSubmatch(listing, -1)
	if commands == nil {
		t.Fatal("the help lists no command")
	}
	known := append(anchors(checkout+"/docs/commands.md"), "completion", "help")
	for _, command := range commands {
		if !slices.Contains(known, command[1]) {
			t.Errorf("docs/commands.md has no section on %s", command[1])
		}
	}
}

// A newcomer cannot know what L3 or B5 means, so only the page that explains those numbers uses them.
func TestLayersAndClosuresGoByName(t *testing.T) {
	number := regexp.MustCompile(`\b[LB][1-9]\b`)
	for _, page := range append(manual(), checkout+"/README.md") {
		found := number.FindString(prose(page))
		if found != "" && filepath.Base(page) != "concepts.md" {
			t.Errorf("%s says %s: use its name from docs/concepts.md", page, found)
		}
	}
}

// prose returns a page without its fenced blocks.
func prose(page string) string {
	return regexp.MustCompile("(?ms)^```.*?^```").ReplaceAllString(string(must(os.ReadFile(page))), "")
}

// anchors returns the names that GitHub gives to the headings of a page.
func anchors(page string) []string {
	var names []string
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(prose(page), -1) {
		names = append(names, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

// fromREADME returns the groups of each match of pattern. With no match, a test of them would check nothing.
func fromREADME(t *testing.T, pattern string) [][]string {
	t.Helper()
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(string(must(os.ReadFile(checkout+"/README.md"))), -1)
	if matches == nil {
		t.Fatalf("nothing in README.md matches %s", pattern)
	}
	return matches
}

func TestREADMEShowsTheRealOutput(t *testing.T) {
	got := string(output(t, nil, "injecbench", "run", checkout+"/corpora", "--out", t.TempDir()))
	for line := range strings.Lines(fromREADME(t, "(?s)```text\n(.*?)```")[0][1]) {
		if line != "…\n" && !strings.Contains(got, line) {
			t.Errorf("the run no longer prints %q", line)
		}
	}
}

func TestREADMEExamplePasses(t *testing.T) {
	files := fromREADME(t, "(?s)Save this as `([^`]+)`:\n\n```yaml\n(.*?)```")
	commands := fromREADME(t, `(?m)^injecbench ([^#\n]*mine/[^#\n]*)`)
	t.Chdir(t.TempDir())
	for _, file := range files {
		if err := os.MkdirAll(filepath.Dir(file[1]), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file[1], []byte(file[2]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, command := range commands {
		output(t, nil, "injecbench", strings.Fields(command[1])...) // fails the test unless it exits 0
	}
}
