package plan

import (
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// shown bounds text from a plan, so that a long id cannot be repeated in every refusal. It redacts first,
// because half of a key is no longer recognised.
func shown(text string) string {
	const longest = 120
	spans := append(secret.Find(text), secret.Named(text)...)
	return inert.Cut(secret.Hide(text, spans, 0, len(text)), longest)
}
