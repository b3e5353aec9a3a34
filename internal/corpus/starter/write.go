package starter

import (
	"cmp"
	_ "embed" // for the example
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/x/outfile"
)

// ExamplePolicy is a small commented policy for a first run.
//
//go:embed example/policy.yaml
var ExamplePolicy []byte

// ExampleCases all come out right under ExamplePolicy.
//
//go:embed example/cases.yaml
var ExampleCases []byte

// A Destination is the folder in which a user starts.
type Destination struct {
	Dir   string
	Force bool // replace the files that exist
}

// PolicyFile returns where the policy goes, or an error if that would replace the user's own.
func (d Destination) PolicyFile() (string, error) {
	file := corpus.PolicyPath(d.Dir)
	return file, d.mayWrite(file)
}

// WritePolicy writes the draft's policy, and returns its file.
func (d Destination) WritePolicy(draft *Draft, o Options) (string, error) {
	file, err := d.PolicyFile()
	if err != nil {
		return "", err
	}
	text, err := draft.Policy(o)
	if err != nil {
		return "", err
	}
	return file, write(file, text)
}

// WriteExample writes the example, and returns its files.
func (d Destination) WriteExample() (policy, cases string, err error) {
	policy, err = d.PolicyFile()
	cases = filepath.Join(d.Dir, "cases.yaml")
	if err := cmp.Or(err, d.mayWrite(cases)); err != nil {
		return "", "", err
	}
	if err := write(policy, ExamplePolicy); err != nil {
		return "", "", err
	}
	return policy, cases, write(cases, ExampleCases)
}

func (d Destination) mayWrite(file string) error {
	if _, err := os.Lstat(file); err == nil && !d.Force {
		return fmt.Errorf("%s exists: add --force to replace it, or choose another --out", file)
	}
	return nil
}

func write(file string, data []byte) error {
	return outfile.Write(file, 0o644, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
