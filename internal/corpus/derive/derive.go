// Package derive writes a folder of cases that are made from other cases.
//
// The folder refers to the policy of each original and holds no copy of it, so that a run never goes by a stale one.
package derive

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/casedir"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
	"github.com/injecbench/injecbench/internal/x/realpath"
)

// A Group is the cases under one policy.
type Group struct {
	Policy *policy.Policy
	Cases  []*corpus.Case

	out    *casedir.Folder
	folder []string // within out
}

// Load reads the cases of set, and groups them by policy.
func Load(ctx context.Context, set *corpus.Set) ([]*Group, error) {
	singles, err := corpus.Map(ctx, set, func(c *corpus.Case, p *policy.Policy) *Group {
		return &Group{Policy: p, Cases: []*corpus.Case{c}}
	})
	var groups []*Group
	byPolicy := map[*policy.Policy]*Group{}
	for _, single := range singles {
		if g, ok := byPolicy[single.Policy]; ok {
			g.Cases = append(g.Cases, single.Cases...)
			continue
		}
		byPolicy[single.Policy] = single
		groups = append(groups, single)
	}
	return groups, err
}

// Write has fill call [Group.Each] on the groups, and puts the result in dir, all or nothing.
func Write(dir string, force bool, groups []*Group, fill func() error) (casedir.Changes, error) {
	ignored := slices.ContainsFunc(groups, func(g *Group) bool { return casedir.IsIgnored(filepath.Dir(g.Cases[0].File)) })
	out, err := casedir.Open(dir, casedir.Options{Force: force, Private: true, Ignored: ignored}) // the cases may hold transcripts
	if err != nil {
		return casedir.Changes{}, err
	}
	defer out.Close()
	nameFolders(groups)
	for _, g := range groups {
		g.out = out
		reference := policyfile.Reference(g.Policy, g.dirIn(dir))
		if err := out.AddPolicy(g.folder, reference); err != nil {
			return casedir.Changes{}, err
		}
	}
	if err := fill(); err != nil {
		return casedir.Changes{}, err
	}
	return out.Commit()
}

// Each writes each original, and then what derive adds to it. It calls derive in parallel, with the original's index.
func (g *Group) Each(ctx context.Context, originals []*corpus.Case, derive func(i int, w *Writer) error) error {
	workers, running := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, original := range originals {
		workers.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			w := &Writer{group: g}
			if err := w.Add(original); err != nil {
				return err
			}
			if err := derive(i, w); err != nil {
				return err
			}
			return w.flush()
		})
	}
	return workers.Wait()
}

// fullFile is the size in bytes from which a file takes no further case, so that neither the writer nor a run holds
// all that is made from a long conversation.
const fullFile = 4 << 20

// A Writer writes one original and what is made from it. It names each file after its first case.
type Writer struct {
	group *Group
	first string
	text  []byte
}

// Add writes a case. One that it refuses with [corpus.ErrTooLarge] changes nothing.
func (w *Writer) Add(c *corpus.Case) error {
	document, err := corpus.MarshalReadable(c)
	switch {
	case err != nil:
		return err
	case w.text == nil:
		w.first = c.ID
		w.text = document
	default:
		w.text = append(append(w.text, "---\n"...), document...)
	}
	if len(w.text) < fullFile {
		return nil
	}
	return w.flush()
}

func (w *Writer) flush() error {
	text := w.text
	if text == nil {
		return nil
	}
	w.text = nil
	return w.group.out.AddYAML(slices.Concat(w.group.folder, strings.Split(w.first, "/")), text)
}

// nameFolders gives each of several policies a folder of its own, named after the one that it came from.
func nameFolders(groups []*Group) {
	if len(groups) == 1 {
		return
	}
	taken := map[string]int{}
	for _, g := range groups {
		name := g.Policy.Name
		if abs, err := filepath.Abs(name); err == nil && path.Ext(name) != "" {
			name = filepath.Base(filepath.Dir(abs))
		}
		folded := strings.ToLower(name)
		taken[folded]++
		if taken[folded] > 1 {
			name = fmt.Sprintf("%s.%d", name, taken[folded])
		}
		g.folder = []string{name}
	}
}

// CheckApart keeps the output and the input out of each other, since a run of the outer one would find each original twice.
func CheckApart(paths []string, out string) error {
	for _, in := range paths {
		if out != "" && (searchFinds(in, out) || searchFinds(out, in)) {
			return fmt.Errorf("--out %s overlaps the input %s, so a run would find each case twice: choose a folder beside it", out, in)
		}
	}
	return nil
}

// searchFinds reports whether a search of the folder for cases reaches name, which need not exist yet.
func searchFinds(folder, name string) bool {
	rel, err := filepath.Rel(realpath.Of(folder), realpath.Of(name))
	return err == nil && (rel == "." || !strings.Contains("/"+filepath.ToSlash(rel), "/."))
}

// dirIn returns a folder as deep in dir as the group's, which casedir may spell otherwise.
func (g *Group) dirIn(dir string) string {
	if len(g.folder) == 0 {
		return dir
	}
	return filepath.Join(dir, strings.ReplaceAll(g.folder[0], "/", "-"))
}
