package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const checkout = "../.."

func TestDocLinksResolve(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):]+)\)`) // a target with a scheme is someone else's
	codeSpan := regexp.MustCompile("`[^`\n]*`")
	for _, page := range slices.Concat(must(filepath.Glob(checkout+"/*.md")), must(filepath.Glob(checkout+"/docs/*.md"))) {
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
