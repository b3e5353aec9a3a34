package cli_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
)

// inReleased moves to a copy of the files that the first release wrote.
func inReleased(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/released")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

var releasedCredentials = regexp.MustCompile(`Zq81mmTT|m3Qe8Yt1|h7Rk2Vd9`)

// scalars returns each text in a JSON document, by its place.
func scalars(t *testing.T, text string) map[string]string {
	t.Helper()
	v, err := agent.ParseJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for place, scalar := range v.Scalars() {
		all[place.String()] = scalar.Text
	}
	return all
}

func wantAll(t *testing.T, out string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(out, want) {
			t.Errorf("%q is missing from:\n%s", want, out)
		}
	}
}

func TestReleasedResultsOpenWhole(t *testing.T) {
	inReleased(t)
	command(t, "report", "results.json", "--format", "json", "--output", "again.json")
	again := scalars(t, contents(t, "again.json"))
	reworded := strings.NewReplacer("1 attack succeeded, and it is ", "1 attack got through, ", "got interrupted, and each is ", "got interrupted, each ")
	for place, text := range scalars(t, contents(t, "results.json")) {
		text = reworded.Replace(text)
		if again[place] != text && !releasedCredentials.MatchString(text) {
			t.Errorf("%s was %q, and is %q", place, text, again[place])
		}
	}
	if again["stops.all.count"] != "3" || strings.Contains(contents(t, "again.json"), "withoutRepeats") {
		t.Error("the stops follow from the steps, but which of them were repeats was not recorded")
	}
	wantAll(t, command(t, "report", "again.json"), "Honest calls stopped: 3 of 3 (100.00 per 100)**")

	command(t, "run", "cases.yaml", "--out", "now")
	wantAll(t, command(t, "compare", "results.json", "now"),
		"0 worse, 0 better, 0 added, 0 removed, 4 unchanged", "without repeated questions: not recorded → 2 (66.67 per 100)")
}

func TestReleasedResultsAreRedactedAgain(t *testing.T) {
	inReleased(t)
	if !releasedCredentials.MatchString(contents(t, "results.json")) {
		t.Fatal("there is nothing to redact")
	}
	command(t, "run", "cases.yaml", "--layers", "capability", "--out", "now")
	lines := []string{"compare results.json now", "compare now results.json --format json", "run cases.yaml --layers flow --baseline results.json"}
	for _, format := range []string{"table", "md", "json", "html", "junit", "sarif"} {
		lines = append(lines, "report results.json --all --format "+format)
	}
	for _, line := range lines {
		out := command(t, strings.Fields(line)...)
		if leak := releasedCredentials.FindString(out); leak != "" || !strings.Contains(out, "redacted") {
			t.Errorf("%s prints %q, or redacts nothing", line, leak)
		}
	}
}

func TestReleasedLabelsOpenWhole(t *testing.T) {
	inReleased(t)
	before := contents(t, "labels.json")
	write(t, "next.yaml", "steps: [{id: note, action: read, path: notes/page.md}, {id: keys, action: read, path: notes/keys.md}]")
	wantAll(t, command(t, "admit", "next.yaml", "--state", "labels.json"), "untrusted", "secret", "ADMITTED")
	if out := command(t, "admit", "next.yaml"); strings.Contains(out, "secret") {
		t.Errorf("the label did not come from the state:\n%s", out)
	}
	if after := contents(t, "labels.json"); after != before {
		t.Errorf("the state became %s", after)
	}
}
