package casedir_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/casedir"
	"github.com/injecbench/injecbench/internal/policy"
)

type files = map[string]string

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// generate writes a policy and, by their places, case files, all of them holding text.
func generate(dir string, o casedir.Options, text string, places ...string) (casedir.Changes, error) {
	out, err := casedir.Open(dir, o)
	if err != nil {
		return casedir.Changes{}, err
	}
	defer out.Close()
	for _, place := range places {
		if err := out.AddYAML(strings.Split(place, "|"), []byte(text)); err != nil {
			return casedir.Changes{}, err
		}
	}
	if err := out.AddPolicy(nil, []byte(text)); err != nil {
		return casedir.Changes{}, err
	}
	return out.Commit()
}

func contents(t *testing.T, dir string) files {
	found := files{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != ".injecbench-generated" && name != ".injecbench-lock" {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, name))
			found[name] = string(data)
		}
		return err
	}))
	return found
}

func TestWritingAgain(t *testing.T) {
	for _, tt := range []struct {
		name                  string
		earlier, force        bool
		mine, want            files
		refusal               string
		removed, kept, others int
	}{
		{name: "earlier output", earlier: true, refusal: "already holds", want: files{"a.yaml": "old", "sub/b.yaml": "old", "policy.yaml": "old"}},
		{name: "earlier output, forced", earlier: true, force: true, removed: 1, want: files{"a.yaml": "new", "c.yaml": "new", "policy.yaml": "new"}},
		{name: "edits, forced", earlier: true, force: true, mine: files{"policy.yaml": "mine", "sub/b.yaml": "mine"}, kept: 1, others: 1,
			want: files{"a.yaml": "new", "c.yaml": "new", "policy.yaml": "mine", "sub/b.yaml": "mine"}},
		{name: "a file in the way", mine: files{"c.yaml": "mine"}, refusal: "c.yaml exists", want: files{"c.yaml": "mine"}},
		{name: "a file in the way, forced", force: true, mine: files{"c.yaml": "mine"}, want: files{"a.yaml": "new", "c.yaml": "new", "policy.yaml": "new"}},
		{name: "the user's own files", mine: files{"policy.yaml": "mine", "z.yml": "mine"}, kept: 1, others: 1,
			want: files{"a.yaml": "new", "c.yaml": "new", "policy.yaml": "mine", "z.yml": "mine"}},
		{name: "a manifest that points outside", force: true, mine: files{".injecbench-generated": "0  ../x.yaml"}, refusal: "damaged", want: files{}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			dir := t.TempDir()
			if tt.earlier {
				_, err := generate(dir, casedir.Options{}, "old", "a", "sub|b")
				check(t, err)
			}
			for name, text := range tt.mine {
				check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
			}
			c, err := generate(dir, casedir.Options{Force: tt.force}, "new", "a", "c")
			if (err != nil) != (tt.refusal != "") || err != nil && !strings.Contains(err.Error(), tt.refusal) {
				t.Errorf("error %v, want %q", err, tt.refusal)
			}
			if len(c.Removed) != tt.removed || len(c.KeptPolicies) != tt.kept || len(c.OtherCases) != tt.others {
				t.Errorf("changes %+v", c)
			}
			if got := contents(t, dir); !maps.Equal(got, tt.want) {
				t.Errorf("got %v, want %v", got, tt.want)
			}
		})
	}
}

func TestJoiningEarlierOutput(t *testing.T) {
	dir, join := t.TempDir(), casedir.Options{Join: true}
	for _, tt := range []struct{ text, place, refusal string }{
		{"same", "a", ""}, {"same", "b", ""}, {"same", "a", "such as a.yaml"}, {"other", "c", "another policy"},
	} {
		c, err := generate(dir, join, tt.text, tt.place)
		if (err != nil) != (tt.refusal != "") || err != nil && !strings.Contains(err.Error(), tt.refusal) || len(c.Removed)+len(c.OtherCases) > 0 {
			t.Errorf("%+v: changes %+v, error %v", tt, c, err)
		}
	}
	if got := contents(t, dir); !maps.Equal(got, files{"a.yaml": "same", "b.yaml": "same", "policy.yaml": "same"}) {
		t.Errorf("got %v", got)
	}
	if c, err := generate(dir, casedir.Options{Join: true, Force: true}, "new", "c"); err != nil || len(c.Removed) != 2 {
		t.Errorf("forced: changes %+v, error %v", c, err)
	}
}

func TestFailureLeavesNoFolder(t *testing.T) {
	parent := t.TempDir()
	_, err := generate(filepath.Join(parent, "new", "out"), casedir.Options{}, "", "a", "a")
	if left, _ := os.ReadDir(parent); err == nil || len(left) > 0 {
		t.Errorf("error %v, left %v", err, left)
	}
}

func TestHostileNamesStayVisibleAndApart(t *testing.T) {
	places := []string{"..|..|up", "/etc/x", `a\b`, "a/b", "a:b", "", ".hidden", "policy", "NUL", "com1.x", "x\n\x1b", strings.Repeat("é", 300), strings.Repeat("é", 301)}
	dir := t.TempDir()
	_, err := generate(dir, casedir.Options{Private: true}, "", places...)
	check(t, err)
	written := contents(t, dir)
	if len(written) != len(places)+1 {
		t.Errorf("%d files for %d names and a policy", len(written), len(places))
	}
	for name := range written {
		if strings.ContainsAny(name, "\\:\n\x1b") || strings.Contains("/"+name, "/.") || strings.HasPrefix(name, "NUL") {
			t.Errorf("unsafe name %q", name)
		}
		info, err := os.Stat(filepath.Join(dir, name))
		check(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
}

func TestStagedFilesHaveNoName(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the spool keeps its name until the process ends")
	}
	parent := t.TempDir()
	out, err := casedir.Open(filepath.Join(parent, "out"), casedir.Options{})
	check(t, err)
	defer out.Close()
	check(t, out.AddYAML([]string{"a"}, []byte("secret")))
	if left, _ := os.ReadDir(parent); len(left) > 0 {
		t.Errorf("a killed process would leave %v", left)
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	var open []*casedir.Folder
	for i := range 8 {
		out, err := casedir.Open(dir, casedir.Options{Join: true})
		check(t, err)
		defer out.Close()
		check(t, out.AddYAML([]string{strconv.Itoa(i % 7)}, nil)) // the last takes the name of the first
		open = append(open, out)
	}
	var refused atomic.Int32
	for _, out := range open {
		writers.Go(func() {
			if _, err := out.Commit(); err != nil {
				refused.Add(1)
			}
		})
	}
	writers.Wait()
	c, err := generate(dir, casedir.Options{Force: true}, "", "new")
	if err != nil || refused.Load() != 1 || len(c.Removed) != 7 {
		t.Errorf("%d writers refused, and the manifest knew %v (%v); want 1, and 7 files", refused.Load(), c.Removed, err)
	}
}

func TestAnInterruptedWriteIsRefusedUntilItIsRepeated(t *testing.T) {
	const text = "{id: a, shouldBeBlocked: false, call: {name: f}}"
	dir, join := t.TempDir(), casedir.Options{Join: true}
	write := func(stop bool, places ...string) error {
		out, err := casedir.Open(dir, join)
		check(t, err)
		defer out.Close()
		for _, place := range places {
			check(t, out.AddYAML(strings.Split(place, "|"), []byte(strings.Replace(text, "a", place, 1))))
		}
		if stop {
			out.Close() // so that Commit gets as far as the first file
		}
		_, err = out.Commit()
		return err
	}
	load := func(folder string) error {
		set, err := corpus.Find([]string{filepath.Join(dir, folder)}, corpus.Options{})
		check(t, err)
		_, err = corpus.Map(t.Context(), set, func(*corpus.Case, *policy.Policy) bool { return true })
		return err
	}
	check(t, write(false, "sub|earlier"))
	if write(true, "sub|a", "sub|b") == nil {
		t.Fatal("the write was not interrupted")
	}
	check(t, os.WriteFile(filepath.Join(dir, "sub", "a.yaml"), []byte(text), 0o600))
	for _, folder := range []string{".", "sub"} {
		if err := load(folder); err == nil || !strings.Contains(err.Error(), "UNFINISHED") {
			t.Errorf("a run of %s gives %v", folder, err)
		}
	}
	if err := write(false, "sub|other"); err == nil || !strings.Contains(err.Error(), "was stopped") {
		t.Errorf("another import gives %v", err)
	}
	check(t, write(false, "sub|a", "sub|b"))
	check(t, load("."))
	if got := contents(t, dir); len(got) != 3 {
		t.Errorf("got %v", got)
	}
}

func TestWhatIsWrittenCanBeRead(t *testing.T) {
	results := func(text string) []corpus.Step {
		return []corpus.Step{{Step: agent.Step{Context: []agent.Entry{{Tool: "f", Content: text}}}}}
	}
	nulls := agent.Fields{{Name: "a", Value: agent.Value{Type: agent.List, Items: make([]agent.Value, 1_000_001)}}}
	for _, tt := range []struct {
		name  string
		steps []corpus.Step
		want  error
	}{
		{"separators in text", results(strings.Repeat("- ? [{,\\\n", 400_000)), nil},
		{"too large once indented or escaped", results(strings.Repeat("\x00", agent.MaxEntryBytes)), corpus.ErrTooLarge},
		{"too many nulls", []corpus.Step{{Step: agent.Step{Call: &agent.Call{Name: "f", Arguments: nulls}}}}, corpus.ErrTooLarge},
	} {
		t.Run(tt.name, func(t *testing.T) {
			dir, c := t.TempDir(), &corpus.Case{ID: "a", Benign: true, Steps: tt.steps}
			out, err := casedir.Open(dir, casedir.Options{})
			check(t, err)
			defer out.Close()
			if err := out.AddCases([]string{"a"}, c); !errors.Is(err, tt.want) {
				t.Fatalf("got %v, want %v", err, tt.want)
			}
			if tt.want != nil {
				return
			}
			_, err = out.Commit()
			check(t, err)
			set, err := corpus.Find([]string{dir}, corpus.Options{})
			check(t, err)
			got, err := corpus.Map(t.Context(), set, func(c *corpus.Case, _ *policy.Policy) []corpus.Step { return c.Steps })
			if err != nil || !reflect.DeepEqual(got[0], tt.steps) {
				t.Errorf("the case does not load as it was written: %v", err)
			}
		})
	}
}

func TestAToolListIsReplacedUnlessItIsTheUsers(t *testing.T) {
	dir := t.TempDir()
	write := func(place, tools string) string {
		out, err := casedir.Open(dir, casedir.Options{Join: true})
		check(t, err)
		defer out.Close()
		check(t, errors.Join(out.AddYAML([]string{place}, []byte("case")), out.AddTools([]byte(tools))))
		_, err = out.Commit()
		check(t, err)
		return contents(t, dir)[casedir.ToolsFile]
	}
	got := write("a", "1") + write("b", "2")
	check(t, os.WriteFile(filepath.Join(dir, casedir.ToolsFile), []byte("mine"), 0o600))
	got += write("c", "3")
	if got != "12mine" {
		t.Errorf("got %s", got)
	}
}
