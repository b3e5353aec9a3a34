package result

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"

	"github.com/injecbench/injecbench/internal/defense/secret"
)

// A name that holds a secret is redacted, and then ends in its key. One case may know a part of a name for a secret where
// another does not, so names are compared by their keys.
var keyed = regexp.MustCompile(regexp.QuoteMeta(secret.Mask) + `.*(-[0-9a-f]{12})$`)

// KeyOf returns the same for a name as written and as redacted by [Keyed].
func KeyOf(name string) string {
	if found := keyed.FindStringSubmatch(name); found != nil {
		return found[1]
	}
	sum := sha256.Sum256([]byte(name))
	return "-" + hex.EncodeToString(sum[:6])
}

// Keyed returns a name as results give it, which keeps different names different once they are redacted.
func Keyed(name, redacted string) string {
	if redacted == name || keyed.MatchString(name) {
		return name
	}
	return redacted + KeyOf(name)
}
