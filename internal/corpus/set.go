package corpus

import (
	"slices"
	"sync/atomic"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// Options say how to load a Set.
type Options struct {
	Policy  string // a file or a built-in name that applies to every case, in place of the nearest policy.yaml
	Workers int    // how many cases Map may hand to its function at once; zero: one for each core
}

// A Set is the case files of one run, each with its policy. [Map] loads the cases.
type Set struct {
	paths    []string
	disk     disk
	workers  int
	files    []*caseFile
	chosen   *policy.Policy // by Options.Policy
	fallback *policy.Policy
	parsed   []*policy.Policy  // from the policy files that were found
	problems yamlfile.Problems // in folders and policies; Map reports them together with those in cases
	digest   string

	holdsPolicy bool

	casesDone, filesDone atomic.Int64
}

type caseFile struct {
	name    string
	special bool // a pipe or a device, which the user named
	policy  *policyFile
}

// Find lists the case files at or under paths, and gives each its policy. It fails only if a path or
// Options.Policy names nothing: faults inside files are left for Map, which lists them all in one go.
func Find(paths []string, o Options) (*Set, error) {
	return find(localDisk{}, paths, o)
}

// Builtin is Find for the corpora that are embedded in the binary.
func Builtin(o Options) (*Set, error) { return find(embeddedDisk{}, []string{embeddedRoot}, o) }

func find(d disk, paths []string, o Options) (*Set, error) {
	s := &Set{paths: paths, disk: d, workers: o.Workers}
	w := newWalker(s)
	if o.Policy != "" {
		if err := w.choose(o.Policy); err != nil {
			return nil, err
		}
	}
	for _, path := range paths {
		if err := w.walk(path); err != nil {
			return nil, err
		}
	}
	if s.chosen == nil && slices.ContainsFunc(s.files, func(f *caseFile) bool { return f.policy == nil }) {
		fallback, err := policyfile.Builtin(FallbackPolicy)
		if err != nil {
			return nil, err
		}
		s.fallback = fallback
	}
	return s, nil
}

func (s *Set) policyOf(f *caseFile) *policy.Policy {
	switch {
	case s.chosen != nil:
		return s.chosen
	case f.policy != nil:
		return f.policy.policy
	default:
		return s.fallback
	}
}

// Policies returns the policies that apply to the set's files, in order of first use.
func (s *Set) Policies() []*policy.Policy {
	var used []*policy.Policy
	seen := map[*policy.Policy]bool{nil: true}
	for _, f := range s.files {
		if p := s.policyOf(f); !seen[p] {
			seen[p] = true
			used = append(used, p)
		}
	}
	return used
}

// Checked returns every sound policy that was chosen or found, whether or not a case uses it.
func (s *Set) Checked() []*policy.Policy {
	if s.chosen != nil {
		return append([]*policy.Policy{s.chosen}, s.parsed...)
	}
	return s.parsed
}

// HoldsPolicy reports whether a policy file is at or under the paths, and not only above them.
func (s *Set) HoldsPolicy() bool { return s.holdsPolicy }

// Fallback returns the policy that Map gives to cases for which none was chosen or found, or nil if there
// is no such file. It differs from every other pointer, even to the same built-in policy.
func (s *Set) Fallback() *policy.Policy { return s.fallback }

// Digest identifies the cases that Map loaded, whatever their order, layout, encoding or folder.
func (s *Set) Digest() string { return s.digest }

// Progress says how far Map has come.
type Progress struct{ Cases, Files, TotalFiles int }

// Progress may be called while Map runs.
func (s *Set) Progress() Progress {
	return Progress{Cases: int(s.casesDone.Load()), Files: int(s.filesDone.Load()), TotalFiles: len(s.files)}
}
