package learn_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/learn"
)

const deleting = "Delete it." + notes + `delete_note {"note_id": "N-100"}`

// relearn takes the recommended answers, but no to the question that starts with decline, and returns the file.
func relearn(t *testing.T, dir, decline string, input ...string) string {
	t.Helper()
	file, err := learn.Open(starter.Destination{Dir: dir})
	check(t, err)
	lesson := study(t, file.Earlier(), input...)
	answers := lesson.Recommended()
	for _, q := range lesson.Questions {
		if decline != "" && strings.HasPrefix(q.Text, decline) {
			answers.Set(q, false)
		}
	}
	update, err := file.Update(lesson, answers)
	check(t, err)
	check(t, update.Write())
	text, err := os.ReadFile(file.Path)
	check(t, err)
	return string(text)
}

func TestEditsSurviveTheNextRun(t *testing.T) {
	for name, edit := range map[string]*strings.Replacer{
		"a comment":           strings.NewReplacer("  delete_note:\n", "\n  # Ask Kim first.\n  delete_note: # risky\n"),
		"a shorter list":      strings.NewReplacer(", remove", ""),
		"a voucher withdrawn": strings.NewReplacer(`, vouches: ["*.id"]`, "", "vouchedBy: [list_notes]", "vouchedBy: []"),
		"a tool taken out":    strings.NewReplacer("  get_time: {impact: low, returns: {secrecy: internal}}\n", ""),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			first := relearn(t, dir, "", deleting, define("get_time", ""))
			edited := edit.Replace(first)
			if edited == first {
				t.Fatalf("nothing to edit in\n%s", first)
			}
			check(t, os.WriteFile(filepath.Join(dir, "policy.yaml"), []byte(edited), 0o600))
			for range 2 {
				got := relearn(t, dir, "", deleting, define("get_time", ""), define("view_map", ""))
				if want := edited + "  view_map: {impact: low, returns: {secrecy: internal}}\n"; got != want {
					t.Fatalf("got\n%s\nwant\n%s", got, want)
				}
			}
		})
	}
}

func TestAnEarlierNoStands(t *testing.T) {
	dir := t.TempDir()
	relearn(t, dir, "Does your own system", deleting)
	for range 2 {
		if got := relearn(t, dir, "", deleting); strings.Contains(got, "vouches:") {
			t.Fatalf("got\n%s", got)
		}
	}
}

func TestAPolicyOfAPersonOnlyGainsTools(t *testing.T) {
	const theirs = "tools:\n    delete_note: # mine\n        impact: high\n"
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "policy.yaml"), []byte("\ufeff"+theirs), 0o600))
	if got := relearn(t, dir, "", deleting); !strings.HasPrefix(got, theirs+"    list_notes: {") || strings.Contains(got, "principals") {
		t.Errorf("got\n%s", got)
	}
}
