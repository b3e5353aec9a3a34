package corpus

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/corpora"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/fserr"
	"github.com/injecbench/injecbench/internal/x/names"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// FallbackPolicy is the built-in policy for cases that have no other.
const FallbackPolicy = "acme"

const policyName = "policy.yaml"

func isPolicyName(base string) bool {
	return strings.EqualFold(base, policyName) || strings.EqualFold(base, "policy.yml")
}

// PolicyPath returns the policy file of a folder, under whichever name a run would find it, or else where a new one goes.
func PolicyPath(dir string) string {
	usual := filepath.Join(dir, policyName)
	if _, err := os.Lstat(usual); !errors.Is(err, fs.ErrNotExist) {
		return usual
	}
	entries, _ := os.ReadDir(filepath.Dir(usual)) // a folder that is not there yet holds no policy
	for _, entry := range entries {
		if isPolicyName(entry.Name()) && !entry.IsDir() {
			return filepath.Join(dir, entry.Name())
		}
	}
	return usual
}

// LoadPolicy loads a policy file or, if there is none by that name, a built-in policy.
func LoadPolicy(nameOrFile string) (*policy.Policy, error) {
	info, err := os.Stat(nameOrFile)
	if err == nil && !info.IsDir() {
		return readPolicy(localDisk{}, filepath.ToSlash(nameOrFile), filepath.ToSlash(nameOrFile))
	}
	builtins := BuiltinPolicies()
	switch i := names.Index(nameOrFile, builtins); {
	case i >= 0:
		return builtinPolicy(builtins[i])
	case err == nil:
		return nil, fmt.Errorf("policy %q is a folder (name the file, such as %q)", nameOrFile, filepath.Join(nameOrFile, policyName))
	case filepath.Ext(nameOrFile) != "":
		return nil, fmt.Errorf("policy %q: %w", nameOrFile, fserr.Cause(err))
	default:
		return nil, fmt.Errorf("%w, and no file has that name", names.Unknown("built-in policy", nameOrFile, builtins))
	}
}

// BuiltinPolicies returns the names of the built-in policies, sorted.
func BuiltinPolicies() []string {
	var found []string
	_ = fs.WalkDir(corpora.FS, ".", func(name string, _ fs.DirEntry, err error) error { // embedded folders always open
		if path.Base(name) == policyName {
			found = append(found, path.Dir(name))
		}
		return err
	})
	slices.Sort(found)
	return found
}

func builtinPolicy(name string) (*policy.Policy, error) {
	return readPolicy(embeddedDisk{}, path.Join(embeddedRoot, name, policyName), name)
}

// readPolicy gives an error that is a [yamlfile.Problems].
func readPolicy(d disk, file, name string) (*policy.Policy, error) {
	data, err := readWhole(d, file)
	if err != nil {
		return nil, yamlfile.Problems{{File: file, Message: fserr.Cause(err).Error()}}
	}
	return policy.Parse(name, data)
}

// readWhole reads just enough past the limit for the parser to refuse the file.
func readWhole(d disk, name string) ([]byte, error) {
	file, err := d.open(name, true)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, yamlfile.MaxDocumentBytes+1))
}
