package policy

import (
	"path"

	"github.com/injecbench/injecbench/corpora"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// extend starts the policy as the built-in one that n names. Its tools are then replaced by name, and its lists are added to.
func (r *reader) extend(n yamlfile.Node) {
	if !n.Exists() {
		return
	}
	data, err := corpora.Policies.ReadFile(path.Join(n.Word(), "policy.yaml"))
	if err != nil {
		n.Errorf("extends names a built-in policy, such as claude-code, codex or coding, and there is no %.40q", n.Text())
		return
	}
	base, err := Parse(n.Text(), data)
	if err != nil {
		n.Errorf("%v", err)
		return
	}
	base.Name = r.policy.Name
	base.Source = r.policy.Source
	r.policy = base
}
