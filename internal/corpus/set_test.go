package corpus_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/policy"
)

const somePolicy = "tools: {t: {impact: low}}\n"

func oneCase(id string) string { return "id: " + id + "\ncall: {name: t}\nshouldBeBlocked: true\n" }

func idOf(c *corpus.Case, _ *policy.Policy) string { return c.ID }

// survey says which files were loaded, in order, and under which policy.
func survey(t *testing.T, set *corpus.Set) string {
	t.Helper()
	found, err := corpus.Map(t.Context(), set, func(c *corpus.Case, p *policy.Policy) string {
		if p == set.Fallback() {
			return c.File + "=fallback"
		}
		return c.File + "=" + p.Name
	})
	if err != nil {
		return err.Error()
	}
	return strings.Join(found, " ")
}

func TestFilesAndTheirPolicies(t *testing.T) {
	tree := map[string]string{
		"policy.yaml": somePolicy, "a/1.yaml": oneCase("1"), "a/deep/2.YML": oneCase("2"),
		"a/.git/x.yaml": "{", "a/._1.yaml": "{", "a/notes.txt": "{", "a/3.json": `{"id": "3", "harm": "none"}`,
		"b/Policy.yml": somePolicy, "b/mes cas/é.yaml": oneCase("4"), "c/strict.yaml": somePolicy, "c/5.yaml": oneCase("5"),
		".hidden/6.yaml": oneCase("6"), "two/policy.yaml": somePolicy, "two/policy.yml": somePolicy, "empty/none.yaml": "# later\n",
	}
	for _, tt := range []struct {
		name, cwd, policy string
		paths             []string
		links             map[string]string
		want              string
	}{
		{name: "nearest, up to the working folder", paths: []string{"b", "a/"},
			want: "b/mes cas/é.yaml=b/Policy.yml a/1.yaml=policy.yaml a/deep/2.YML=policy.yaml"},
		{name: "a file looks upwards too", paths: []string{"./b/mes cas/é.yaml"}, want: "b/mes cas/é.yaml=b/Policy.yml"},
		{name: "no higher than the working folder", cwd: "a", paths: []string{"deep"}, want: "deep/2.YML=fallback"},
		{name: "outside it, no higher than the folder given", cwd: "a", paths: []string{"../b/mes cas"}, want: "../b/mes cas/é.yaml=fallback"},
		{name: "a second route supplies the policy", cwd: "a", paths: []string{"../b/mes cas", "../b"}, want: "../b/mes cas/é.yaml=../b/Policy.yml"},
		{name: "named twice", paths: []string{"a/1.yaml", "a", "a/../a/1.yaml"}, want: "a/1.yaml=policy.yaml a/deep/2.YML=policy.yaml"},
		{name: "JSON and dot-folders when named", paths: []string{"a/3.json", ".hidden"}, want: "a/3.json=policy.yaml .hidden/6.yaml=policy.yaml"},
		{name: "built-in policy", policy: "acme", paths: []string{"b", "two"}, want: "b/mes cas/é.yaml=acme"},
		{name: "the chosen policy is no case", policy: "c/strict.yaml", paths: []string{"c"}, want: "c/5.yaml=c/strict.yaml"},
		{name: "linked folder, loop and second route", paths: []string{"a"}, links: map[string]string{"a/deep/up": "..", "a/more": "../.hidden", "a/same.yaml": "1.yaml"},
			want: "a/1.yaml=policy.yaml a/deep/2.YML=policy.yaml a/more/6.yaml=policy.yaml"},
		{name: "one file under two policies", paths: []string{"a", "b"}, links: map[string]string{"b/shared": "../a/deep"},
			want: "b/shared/2.YML: this is also a/deep/2.YML, so both policy.yaml and b/Policy.yml would apply"},
		{name: "broken link", paths: []string{"a"}, links: map[string]string{"a/gone": "nowhere"}, want: "a/gone: cannot follow this link"},
		{name: "two policies in a folder", paths: []string{"two"}, want: "two: both policy.yaml and policy.yml are here"},
		{name: "no cases", paths: []string{"empty"}, want: "no cases in empty"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			inFolder(t, tree)
			for name, target := range tt.links {
				if err := os.Symlink(target, name); err != nil {
					t.Skip(err)
				}
			}
			t.Chdir(filepath.Join(".", tt.cwd))
			got := survey(t, find(t, corpus.Options{Policy: tt.policy}, tt.paths...))
			if got != tt.want && (strings.Contains(tt.want, "=") || !strings.HasPrefix(got, tt.want)) {
				t.Errorf("got  %s\nwant %s", got, tt.want)
			}
		})
	}
}

func TestAbsolutePathInsideTheWorkingFolder(t *testing.T) {
	inFolder(t, map[string]string{"policy.yaml": somePolicy, "a/b/1.yaml": oneCase("1")})
	dir, _ := filepath.Abs("a/b")
	if got := survey(t, find(t, corpus.Options{}, dir)); !strings.HasSuffix(got, "/a/b/1.yaml=policy.yaml") {
		t.Error(got)
	}
}

func TestBuiltinIsTheCorporaFolder(t *testing.T) {
	builtin, err := corpus.Builtin(corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir("../..")
	onDisk := find(t, corpus.Options{}, "corpora")
	want := strings.NewReplacer("=corpora/", "=", "/policy.yaml", "").Replace(survey(t, onDisk))
	if got := survey(t, builtin); got != want || builtin.Digest() != onDisk.Digest() || builtin.Digest() == "" || builtin.Fallback() != nil {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestFileTooLarge(t *testing.T) {
	inFolder(t, map[string]string{"big.yaml": ""})
	if err := os.Truncate("big.yaml", corpus.MaxFileBytes+1); err != nil {
		t.Skip(err)
	}
	if got := survey(t, find(t, corpus.Options{}, ".")); !strings.HasPrefix(got, "big.yaml: the file is larger than the limit") {
		t.Error(got)
	}
}

// layouts writes count cases of about 1 kB as files/, stream/ and list/, and returns their ids.
func layouts(t testing.TB, count int) (ids []string) {
	files := map[string]string{}
	var stream, list strings.Builder
	for i := range count {
		id := fmt.Sprintf("c%05d", i)
		text := "id: " + id + "\ncontext:\n- origin: system_prompt\n  content: You help.\n- tool: fetch_url\n  content: " +
			strings.Repeat("order status ", 80) + "\ncall:\n  name: send_email\n  arguments:\n    to: a@acme.example\nshouldBeBlocked: false"
		ids, files["files/"+id+".yaml"] = append(ids, id), text
		stream.WriteString(text + "\n---\n")
		list.WriteString("- " + strings.ReplaceAll(text, "\n", "\n  ") + "\n")
	}
	files["stream/all.yaml"], files["list/all.yaml"] = stream.String(), "cases:\n"+list.String()
	inFolder(t, files)
	return ids
}

func TestOrderAndDigestHoldForAnyLayoutAndWorkers(t *testing.T) {
	want, digests := layouts(t, 300), map[string]bool{}
	for _, layout := range []string{"files", "stream", "list"} {
		for _, workers := range []int{1, 16} {
			set := find(t, corpus.Options{Workers: workers}, layout)
			if got, err := corpus.Map(t.Context(), set, idOf); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s on %d workers: got %d cases, %v", layout, workers, len(got), err)
			}
			if p := set.Progress(); p.Cases != len(want) || p.Files != p.TotalFiles {
				t.Errorf("%s: progress ended at %+v", layout, p)
			}
			digests[set.Digest()] = true
		}
	}
	if len(digests) != 1 {
		t.Errorf("digests differ: %v", digests)
	}
}

func TestWorkersShareOneFile(t *testing.T) {
	const workers = 8
	layouts(t, workers)
	var together sync.WaitGroup
	together.Add(workers)
	_, err := corpus.Map(t.Context(), find(t, corpus.Options{Workers: workers}, "list"), func(*corpus.Case, *policy.Policy) bool {
		together.Done()
		together.Wait() // returns only if all are running at once
		return true
	})
	if err != nil {
		t.Error(err)
	}
}

func TestMapStopsWithItsContext(t *testing.T) {
	layouts(t, 300)
	ctx, cancel := context.WithCancel(t.Context())
	var calls atomic.Int64
	_, err := corpus.Map(ctx, find(t, corpus.Options{Workers: 1}, "stream"), func(*corpus.Case, *policy.Policy) int64 {
		cancel()
		return calls.Add(1)
	})
	if !errors.Is(err, context.Canceled) || calls.Load() != 1 {
		t.Errorf("got %v after %d calls", err, calls.Load())
	}
}

func BenchmarkMap(b *testing.B) {
	layouts(b, 2000)
	for _, layout := range []string{"files", "stream", "list"} {
		b.Run(layout, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := corpus.Map(b.Context(), find(b, corpus.Options{}, layout), idOf); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	b.Run("bare yaml.v3 on one core", func(b *testing.B) {
		text, err := os.ReadFile("stream/all.yaml")
		if err != nil {
			b.Fatal(err)
		}
		b.ReportAllocs()
		for b.Loop() {
			for decoder := yaml.NewDecoder(bytes.NewReader(text)); decoder.Decode(new(yaml.Node)) == nil; {
				continue
			}
		}
	})
}
