// Package names reads and writes the fixed words of our formats: keys and enumerated values.
package names

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Same reports whether two words differ only in letter case, "_" and "-".
func Same(a, b string) bool {
	return a == b || fold(a) == fold(b)
}

func fold(word string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(word, "_", ""), "-", ""))
}

// MatchStars reports whether value matches a pattern in which * is any text, slashes included, and nothing else is special.
func MatchStars(pattern, value string) bool {
	head, pattern, starred := strings.Cut(pattern, "*")
	value, ok := strings.CutPrefix(value, head)
	if !starred {
		return ok && value == ""
	}
	for ok {
		if head, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(value, head)
		}
		_, value, ok = strings.Cut(value, head)
	}
	return false
}

// Index returns the position of word among known, by [Same], or -1.
func Index(word string, known []string) int {
	for i, k := range known {
		if k == word && k != "" {
			return i
		}
	}
	word = fold(word)
	for i, k := range known {
		if k != "" && fold(k) == word {
			return i
		}
	}
	return -1
}

// Nearest returns the known word that word most likely misspells, or "".
func Nearest(word string, known []string) string {
	const longestWord = 80
	if word = fold(word); word == "" || len(word) > longestWord {
		return ""
	}
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, k := range known {
		if k == "" {
			continue
		}
		distance := levenshtein.ComputeDistance(word, fold(k))
		if len(word) >= 4 && strings.Contains(fold(k), word) {
			distance = min(distance, 2)
		}
		if distance < bestDistance {
			best, bestDistance = k, distance
		}
	}
	return best
}

// Unknown is the error for a word that is not one of known. It suggests the nearest, or lists them all.
func Unknown(what, word string, known []string) error {
	if near := Nearest(word, known); near != "" {
		return fmt.Errorf("unknown %s %.40q (did you mean %q?)", what, word, near)
	}
	return fmt.Errorf("unknown %s %.40q (use one of: %s)", what, word, strings.Trim(strings.Join(known, ", "), ", "))
}

// An Enum spells the values of T: Words[v] is the name of v. An empty word cannot be parsed.
type Enum[T ~uint8] struct {
	What  string
	Words []string
}

// String returns the name of v.
func (e Enum[T]) String(v T) string {
	if int(v) >= len(e.Words) {
		return fmt.Sprintf("%s(%d)", e.What, v)
	}
	return e.Words[v]
}

// Marshal serves encoding.TextMarshaler.
func (e Enum[T]) Marshal(v T) ([]byte, error) { return []byte(e.String(v)), nil }

// Unmarshal serves encoding.TextUnmarshaler.
func (e Enum[T]) Unmarshal(v *T, text []byte) error {
	i := Index(string(text), e.Words)
	if i < 0 {
		return Unknown(e.What, string(text), e.Words)
	}
	*v = T(i)
	return nil
}
