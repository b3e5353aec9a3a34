package corpus

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/policyfile"
)

// FallbackPolicy is the built-in policy for cases that have no other.
const FallbackPolicy = "acme"

func isPolicyName(base string) bool {
	return strings.EqualFold(base, policyfile.Name) || strings.EqualFold(base, "policy.yml")
}

// PolicyPath returns the policy file of a folder, under whichever name a run would find it, or else where a new one goes.
func PolicyPath(dir string) string {
	usual := filepath.Join(dir, policyfile.Name)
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
