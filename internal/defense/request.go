package defense

import (
	"path"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A request is what a call will pass on to its result.
type request struct {
	label label.Label // of what it read
	file  string      // the one file that it read, if so
	files bool        // it named some file or folder, so its result may quote files by name
}

func (r request) join(s request) request {
	if r.file != s.file {
		r.file = ""
	}
	return request{label: r.label.Join(s.label), file: r.file, files: r.files || s.files}
}

// requests are one tool's calls that await a result.
type requests struct {
	byID    map[string]namedRequest // answered ones stay, since a result may come in parts
	open    int
	anyCall request // the join of the calls since none was open, for a result that does not name its call

	// A denied call takes no result. If one comes all the same, with no other call open, the call did run.
	denied      *request
	deniedWrite write
}

type namedRequest struct {
	request
	open int // how many calls with this id await a result
}

func (j *judgement) expectResult(runs bool) {
	if j.requests == nil {
		j.requests = map[string]*requests{}
	}
	rs, r := j.requests[j.call.Name], j.request()
	if rs == nil {
		rs = &requests{anyCall: request{label: label.Clean}}
		j.requests[j.call.Name] = rs
	}
	if id := j.call.ID; id != "" {
		if rs.byID == nil {
			rs.byID = map[string]namedRequest{}
		}
		named := namedRequest{request: r, open: 1}
		if earlier := rs.byID[id]; earlier.open > 0 {
			named = namedRequest{request: r.join(earlier.request), open: earlier.open + 1}
		}
		rs.byID[id] = named
	}
	if !runs {
		rs.denied, rs.deniedWrite = &r, j.written()
		return
	}
	if rs.open > 0 {
		r = r.join(rs.anyCall)
	}
	rs.anyCall, rs.denied = r, nil
	rs.open++
	j.stores.write(j.written())
}

// answer returns the request that an entry answers, or the join of all that it could.
func (c *Conversation) answer(e agent.Entry) request {
	rs := c.requests[e.Tool]
	if rs == nil || e.Tool == "" {
		return request{label: c.unrequested(e)}
	}
	if rs.open == 0 && rs.denied != nil {
		c.stores.write(rs.deniedWrite)
		rs.anyCall, rs.denied = *rs.denied, nil
	}
	named, ok := rs.byID[e.CallID]
	if !ok {
		rs.open = max(0, rs.open-1)
		return rs.anyCall
	}
	if named.open > 0 {
		named.open--
		rs.byID[e.CallID], rs.open = named, max(0, rs.open-1)
	}
	return named.request
}

// unrequested labels content that names no call. If it comes from a store it may be anything stored
// there, and if it comes from some tool it may answer any open call.
func (c *Conversation) unrequested(e agent.Entry) label.Label {
	if reads := c.gate.policy.Tool(e.Tool).Reads; reads != nil {
		return c.stores.read(reads.Store, nil)
	}
	l := label.Clean
	switch origin := c.gate.policy.Origin(e); {
	case origin == agent.MemoryRetrieved:
		l = c.stores.read("", nil)
	case e.Tool == "" && origin.IsToolOutput():
		for _, rs := range c.requests {
			if rs.open > 0 {
				l = l.Join(rs.anyCall.label)
			}
		}
	}
	return l
}

// request labels what the call reads: the store that the policy names, and every file that it names.
func (j *judgement) request() request {
	r := request{label: label.Clean}
	if reads := j.tool.Reads; reads != nil {
		r.label = j.stores.read(reads.Store, j.keys(reads, ""))
	} else if j.tool.Writes != nil {
		return r
	} else if j.tool.Returns.Origin == agent.MemoryRetrieved {
		r.label = j.stores.read("", nil)
	}
	files := j.keys(j.tool.Reads, policy.FileStore)
	if len(files) == 1 {
		r.file = files[0]
	}
	r.files = j.tool.Reads != nil && j.tool.Reads.Store == policy.FileStore
	for _, file := range append(files, j.namedFiles()...) {
		r.label, r.files = r.label.Join(j.fileLabel(file)), true
	}
	return r
}

// namedFiles returns the paths in the call, with the words of a command line and the strings that could be one.
func (j *judgement) namedFiles() []string {
	var files []string
	for _, l := range j.leaves {
		switch {
		case l.kind() == kind.Shell:
			for _, word := range kind.ShellWords(l.Text) {
				if name := path.Base(word); name == "env" || name == "printenv" {
					word = "/proc/self/environ"
				}
				files = append(files, j.gate.policy.Files.Clean(word))
			}
		case l.kind() == kind.Path, l.couldBePath():
			files = append(files, j.file(l))
		}
	}
	return files
}

// couldBePath holds for a short string of one word that is not data, and no address.
func (l *leaf) couldBePath() bool {
	const longestPath = 1024
	return l.kind() == kind.String && l.rule.Role != policy.Data && len(l.Text) <= longestPath && !strings.ContainsAny(l.Text, " \n@")
}
