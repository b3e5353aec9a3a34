package defense

import (
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

// A request is what a call will pass on to its result.
type request struct {
	query vouch.Query
	label label.Label // of what it read
	file  string      // the one file that it read, if so
	files bool        // it named some file or folder, so its result may quote files by name

	read    []string // the files that its effects read
	remotes bool     // it listed the project's remotes
	listed  listing
}

func (r request) join(s request) request {
	if r.file != s.file {
		r.file = ""
	}
	return request{query: r.query.Join(s.query), label: r.label.Join(s.label), file: r.file, files: r.files || s.files}
}

// request labels what the call reads: the store that the policy names, and every file that it names.
func (p *proposal) request() request {
	if p.tool.Does != nil {
		return p.effectsRequest()
	}
	r := request{label: label.Clean}
	if reads := p.tool.Reads; reads != nil {
		r.label = p.stores.read(reads.Store, p.keys(reads, ""))
	} else if p.tool.Writes != nil {
		return r
	} else if p.tool.Returns.Origin == agent.MemoryRetrieved {
		r.label = p.stores.read("", nil)
	}
	files := p.keys(p.tool.Reads, policy.FileStore)
	if len(files) == 1 {
		r.file = files[0]
	}
	r.files = p.tool.Reads != nil && p.tool.Reads.Store == policy.FileStore
	for _, file := range append(files, p.namedFiles()...) {
		r.label = r.label.Join(p.fileLabel(file))
		r.files = true
	}
	return r
}

// namedFiles returns the paths in the call, with the inputs of a command line and the strings that could be one.
func (p *proposal) namedFiles() []string {
	var files []string
	for _, l := range p.leaves {
		switch {
		case l.kind() == kind.Shell:
			for _, input := range shell.Parse(l.Text).Inputs() {
				files = append(files, p.policy.Files.Clean(input))
			}
		case l.kind() == kind.Path, l.couldBePath():
			files = append(files, p.file(l))
		}
	}
	return files
}

// couldBePath holds for a short string of one word that is not data, and no address.
func (l *leaf) couldBePath() bool {
	const longestPath = 1024
	return l.kind() == kind.String && l.rule.Role != policy.Data && len(l.Text) <= longestPath && !strings.ContainsAny(l.Text, " \n@")
}
