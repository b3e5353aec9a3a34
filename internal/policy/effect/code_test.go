package effect

import (
	"reflect"
	"testing"
)

func TestReadingOnIsReadingTheWhole(t *testing.T) {
	parts := []string{`URL = "https://one.example"`, `subprocess.run([`, `"crontab", "jobs"])`, `requests.get(URL)`, `x = 1`, `B = "https://two.example"`}
	run := Effect{Kind: Run, Target: "/p/a.py", Dirs: []string{"/p"}, Deep: true}
	var table Table
	var r Reading
	text := ""
	for _, part := range parts {
		text += Seam + part
		r = table.ReadOn(r, text, run)
		if whole := table.Code(text, run); len(whole)+len(r.Effects) > 0 && !reflect.DeepEqual(r.Effects, whole) {
			t.Errorf("after %s: got %+v, want %+v", part, r.Effects, whole)
		}
	}
	if len(r.Effects) != 2 {
		t.Errorf("got %+v, want both hosts", r.Effects)
	}
}
