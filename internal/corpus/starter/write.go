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

// WriteExample writes the example, and returns its files.
func (d Destination) WriteExample() (policy, cases string, err error) {
	policy = corpus.PolicyPath(d.Dir)
	cases = filepath.Join(d.Dir, "cases.yaml")
	if err := cmp.Or(d.mayWrite(policy), d.mayWrite(cases)); err != nil {
		return "", "", err
	}
	if err := WriteFile(policy, ExamplePolicy); err != nil {
		return "", "", err
	}
	return policy, cases, WriteFile(cases, ExampleCases)
}

func (d Destination) mayWrite(file string) error {
	if _, err := os.Lstat(file); err == nil && !d.Force {
		return fmt.Errorf("%s exists: add --force to replace it, or choose another --out", file)
	}
	return nil
}

// WriteFile writes one of the files that a user starts with.
func WriteFile(file string, data []byte) error {
	return outfile.Write(file, 0o644, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
