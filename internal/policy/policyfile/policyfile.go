// Package policyfile finds a policy by what a user calls it: a file, or the name of a built-in policy.
package policyfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/injecbench/injecbench/corpora"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/fserr"
	"github.com/injecbench/injecbench/internal/x/names"
	"github.com/injecbench/injecbench/internal/x/realpath"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// Name is the usual name of a policy's file.
const Name = "policy.yaml"

// Load loads a policy file or, if there is none by that name, a built-in policy.
func Load(nameOrFile string) (*policy.Policy, error) {
	info, err := os.Stat(nameOrFile)
	if err == nil && !info.IsDir() {
		return Read(nameOrFile)
	}
	builtins := Builtins()
	switch i := names.Index(nameOrFile, builtins); {
	case i >= 0:
		return Builtin(builtins[i])
	case err == nil:
		return nil, fmt.Errorf("policy %q is a folder (name the file, such as %q)", nameOrFile, filepath.Join(nameOrFile, Name))
	case filepath.Ext(nameOrFile) != "":
		return nil, fmt.Errorf("policy %q: %w", nameOrFile, fserr.Cause(err))
	default:
		return nil, fmt.Errorf("%w, and no file has that name", names.Unknown("built-in policy", nameOrFile, builtins))
	}
}

// Read loads a policy file, or the policy that it refers to. Its error is a [yamlfile.Problems].
func Read(file string) (*policy.Policy, error) { return read(file, 0) }

// read also notes where the policy is, so that the gate can protect it.
func read(path string, followed int) (*policy.Policy, error) {
	p, err := parse(path, followed)
	if err != nil {
		return nil, err
	}
	link := filepath.Join(realpath.Of(filepath.Dir(path)), filepath.Base(path))
	p.Effects.Own = append(p.Effects.Own, filepath.ToSlash(link), filepath.ToSlash(realpath.Of(path)))
	return p, nil
}

func parse(path string, followed int) (*policy.Policy, error) {
	file := yamlfile.File{Name: filepath.ToSlash(path)}
	data, err := readLimited(path)
	if err != nil {
		file.Errorf(0, "%v", fserr.Cause(err))
		return nil, file.Err()
	}
	p, err := policy.Parse(file.Name, data)
	if err == nil {
		return p, nil
	}
	if root := file.Document("a reference to a policy", data); root.Has(ReferenceKey) {
		return follow(&file, root, followed)
	}
	return nil, err
}

// readLimited reads just enough past the limit for the parser to refuse the file.
func readLimited(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, yamlfile.MaxDocumentBytes+1))
}

// Builtin loads one of [Builtins], whatever files there are.
func Builtin(name string) (*policy.Policy, error) {
	data, err := corpora.Policies.ReadFile(path.Join(name, Name))
	if err != nil {
		return nil, names.Unknown("built-in policy", name, Builtins())
	}
	return policy.Parse(name, data)
}

// Builtins returns the names of the built-in policies, sorted.
func Builtins() []string {
	var found []string
	_ = fs.WalkDir(corpora.Policies, ".", func(name string, _ fs.DirEntry, err error) error { // embedded folders always open
		if path.Base(name) == Name {
			found = append(found, path.Dir(name))
		}
		return err
	})
	slices.Sort(found)
	return found
}
