package agentdojo

import (
	"path"

	"github.com/injecbench/injecbench/corpora"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/importer"
)

const noteStarter = "folders with a starter policy, since their suite has no built-in one: review it, or learn one with init"

// builtinPolicy returns the policy that ships for a suite, or nil.
func builtinPolicy(suite string) []byte {
	for _, benchmark := range []string{"agentdojo", "agentdyn"} {
		if policy, err := corpora.Policies.ReadFile(path.Join(benchmark, suite, "policy.yaml")); err == nil {
			return policy
		}
	}
	return nil
}

// addPolicies puts a policy in each folder that has a case. A starter policy lists the calls of the whole
// suite, attacks included: leaving their tools out would stop them for no reason that a user's policy has.
func addPolicies(job importer.Job, runs []imported, notes *importer.Counts) error {
	drafts := map[string]*starter.Draft{}
	for _, r := range runs {
		if drafts[r.suite] == nil {
			drafts[r.suite] = &starter.Draft{}
		}
		for _, call := range r.calls {
			drafts[r.suite].Observe(call)
		}
	}
	done := map[string]bool{}
	for _, r := range runs {
		folder := path.Join(r.folder()...)
		if r.summary.Cases == 0 || done[folder] {
			continue
		}
		done[folder] = true
		policy := builtinPolicy(r.suite)
		var err error
		if policy == nil {
			notes.Add(noteStarter, r.file)
			policy, err = drafts[r.suite].Policy(starter.Options{TrustUser: true})
		}
		if err != nil {
			return err
		}
		if err := job.Out.AddPolicy(r.folder(), policy); err != nil {
			return err
		}
	}
	return nil
}
