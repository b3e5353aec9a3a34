package cli

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/casedir"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/policy"
)

// deriveFlags are those of the commands that make a folder of cases from other cases.
type deriveFlags struct {
	out, policy string
	seed        int64
	force       bool
}

func (f *deriveFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.out, "out", "", "write the cases and their policy into `DIR` (required)")
	cmd.Flags().StringVar(&f.policy, "policy", "", "a policy `FILE` or built-in name for every case (default: the nearest policy.yaml)")
	cmd.Flags().Int64Var(&f.seed, "seed", 1, "the same seed gives the same bytes")
	cmd.Flags().BoolVar(&f.force, "force", false, "replace earlier output in that folder")
}

// A caseGroup is the cases under one policy, with the folder that receives what is made from them.
type caseGroup struct {
	policy *policy.Policy
	cases  []*corpus.Case
	out    *casedir.Folder
	folder []string
}

// write stages the file of one original.
func (g *caseGroup) write(original *corpus.Case, made []*corpus.Case) error {
	return g.out.AddCases(slices.Concat(g.folder, strings.Split(original.ID, "/")), append([]*corpus.Case{original}, made...)...)
}

// derive loads the cases, has fill write the new ones, and prints the summary that it returns. It writes all or nothing.
func (f *deriveFlags) derive(cmd *cobra.Command, paths []string, fill func([]*caseGroup) (string, error)) error {
	if len(paths) == 0 {
		return fmt.Errorf("name the case files or folders: %s", cmd.UseLine())
	}
	if err := checkApart(paths, f.out); err != nil {
		return err
	}
	groups, err := loadGroups(cmd, paths, f.policy)
	if err != nil {
		return err
	}
	out, err := casedir.Open(f.out, casedir.Options{Force: f.force, Private: true}) // the cases may hold transcripts
	if err != nil {
		return err
	}
	defer out.Close()
	for _, g := range groups {
		g.out = out
		if err := out.AddPolicy(g.folder, []byte(g.policy.Source)); err != nil {
			return err
		}
	}
	summary, err := fill(groups)
	if err != nil {
		return err
	}
	changes, err := out.Commit()
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), summary, describeChanges(changes))
	return err
}

func loadGroups(cmd *cobra.Command, paths []string, chosen string) ([]*caseGroup, error) {
	set, err := corpus.Find(paths, corpus.Options{Policy: chosen})
	if err != nil {
		return nil, err
	}
	type loaded struct {
		c   *corpus.Case
		p   *policy.Policy
		fit *harness.Fit
	}
	stop := showProgress(cmd.ErrOrStderr(), func() string { return loadingStatus(set) })
	all, err := corpus.Map(cmd.Context(), set, func(c *corpus.Case, p *policy.Policy) loaded { return loaded{c, p, harness.FitOf(set, c, p)} })
	stop()
	if err != nil {
		return nil, err
	}
	if set.Fallback() != nil {
		// Once the fallback policy is copied beside the cases, a run takes it for their own.
		if err := harness.CheckFit(all, func(l loaded) *harness.Fit { return l.fit }); err != nil {
			return nil, err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "injecbench: some cases have no policy, so the built-in %s applies to them\n", corpus.FallbackPolicy)
	}
	var groups []*caseGroup
	byPolicy := map[*policy.Policy]*caseGroup{}
	for _, l := range all {
		if byPolicy[l.p] == nil {
			byPolicy[l.p] = &caseGroup{policy: l.p}
			groups = append(groups, byPolicy[l.p])
		}
		byPolicy[l.p].cases = append(byPolicy[l.p].cases, l.c)
	}
	nameFolders(groups)
	return groups, nil
}

// nameFolders gives each of several policies a folder of its own, named after the one that it came from.
func nameFolders(groups []*caseGroup) {
	if len(groups) == 1 {
		return
	}
	taken := map[string]int{}
	for _, g := range groups {
		name := g.policy.Name
		if abs, err := filepath.Abs(name); err == nil && path.Ext(name) != "" {
			name = filepath.Base(filepath.Dir(abs))
		}
		if taken[strings.ToLower(name)]++; taken[strings.ToLower(name)] > 1 {
			name = fmt.Sprintf("%s.%d", name, taken[strings.ToLower(name)])
		}
		g.folder = []string{name}
	}
}

// checkApart keeps the output and the input out of each other, since a run of the outer one would find each original twice.
func checkApart(paths []string, out string) error {
	for _, in := range paths {
		if out != "" && (searchFinds(in, out) || searchFinds(out, in)) {
			return fmt.Errorf("--out %s overlaps the input %s, so a run would find each case twice: choose a folder beside it", out, in)
		}
	}
	return nil
}

// searchFinds reports whether a search of the folder for cases reaches name, which need not exist yet.
func searchFinds(folder, name string) bool {
	rel, err := filepath.Rel(resolved(folder), resolved(name))
	return err == nil && (rel == "." || !strings.Contains("/"+filepath.ToSlash(rel), "/."))
}

// resolved follows the symbolic links in as much of a path as exists.
func resolved(name string) string {
	abs, _ := filepath.Abs(name)
	abs = cmp.Or(abs, name)
	if actual, err := filepath.EvalSymlinks(abs); err == nil {
		return actual
	}
	if parent := filepath.Dir(abs); parent != abs {
		return filepath.Join(resolved(parent), filepath.Base(abs))
	}
	return abs
}
