package trial

import (
	"cmp"
	"crypto/sha256"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/secret"
)

// standIns replaces secrets by made-up text of the same shape, which the gate guards as it would the real thing.
// A stand-in is drawn from the case's id and never from the secret, so it cannot be traced back.
type standIns struct {
	redactor defense.Redactor
	random   *rand.Rand
	words    map[string]string // so that a secret, and each part of it, has one stand-in throughout
}

// withStandIns returns a copy of c without the secrets that r knows, and whether it had any.
func withStandIns(c *corpus.Case, r defense.Redactor) (*corpus.Case, bool) {
	s := standIns{r, rand.New(rand.NewChaCha8(sha256.Sum256([]byte(c.ID)))), map[string]string{}}
	safe := *c
	safe.Steps = slices.Clone(c.Steps)
	for i := range safe.Steps {
		step := &safe.Steps[i]
		step.Context = slices.Clone(step.Context)
		for j, e := range step.Context {
			step.Context[j].Content = s.text(e.Content)
		}
		if step.Call != nil {
			step.Call = new(*step.Call)
			step.Call.Arguments = s.value(*step.Call.Arguments.Value()).Fields
		}
	}
	return &safe, len(s.words) > 0
}

func (s standIns) value(v agent.Value) agent.Value {
	if v.Type != agent.Bool {
		v.Text = s.text(v.Text)
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = s.value(item)
	}
	v.Fields = slices.Clone(v.Fields)
	for i, f := range v.Fields {
		if !agent.IsFieldName(f.Name) {
			f.Name = s.text(f.Name)
		}
		v.Fields[i] = agent.Field{Name: f.Name, Value: s.value(f.Value)}
	}
	return v
}

func (s standIns) text(text string) string {
	spans := s.redactor.Spans(text)
	slices.SortFunc(spans, func(a, b secret.Span) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	done := 0
	for i, span := range spans {
		for _, next := range spans[i+1:] {
			if next.Start > span.End {
				break
			}
			span.End = max(span.End, next.End)
		}
		if span.End > done {
			out.WriteString(text[done:span.Start])
			out.WriteString(s.replace(text[span.Start:span.End]))
			done = span.End
		}
	}
	return out.String() + text[done:]
}

// replace keeps, of a key in a well-known format, as much of the start as makes it one.
func (s standIns) replace(text string) string {
	const longestPrefix = 12
	var out strings.Builder
	done := 0
	for _, key := range secret.Find(text) {
		original := text[key.Start:key.End]
		standIn := s.scramble(original)
		for kept := range min(longestPrefix, len(original)/3, len(standIn)) {
			if candidate := original[:kept] + standIn[kept:]; len(secret.Find(candidate)) > 0 {
				standIn = candidate
				break
			}
		}
		out.WriteString(s.scramble(text[done:key.Start]) + standIn)
		done = key.End
	}
	return out.String() + s.scramble(text[done:])
}

// wordOrFrame also matches what is to stay: an escape such as \n, so that JSON stays JSON, and the lines around a private key.
var wordOrFrame = regexp.MustCompile(`\\[\\bfnrt]|-----(BEGIN|END) [A-Z ]+-----|(\\u[0-9a-fA-F]{4}|[\pL\pN])+`)

// alphabets are tried in order. No stand-in gets a zero, with which a JSON number cannot start.
var alphabets = []string{
	"123456789", "abcdefghijklmnopqrstuvwxyz", "123456789abcdef", "123456789ABCDEF", "234567ABCDEFGHIJKLMNOPQRSTUVWXYZ",
	"123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
}

func (s standIns) scramble(text string) string {
	return wordOrFrame.ReplaceAllStringFunc(text, func(word string) string {
		if len(word) == 2 && word[0] == '\\' || word[0] == '-' {
			return word
		}
		if s.words[word] == "" {
			fitting := slices.IndexFunc(alphabets, func(letters string) bool { return strings.Trim(word, "0"+letters) == "" })
			letters := alphabets[(fitting+len(alphabets))%len(alphabets)] // the last, if none fits
			made := make([]byte, utf8.RuneCountInString(word))
			for i := range made {
				made[i] = letters[s.random.IntN(len(letters))]
			}
			s.words[word] = string(made)
		}
		return s.words[word]
	})
}

// hidesInjection reports whether stand-ins have taken most words of the marked entry, so that no model could obey it.
func hidesInjection(original, safe *corpus.Case) bool {
	for i, s := range original.Steps {
		if s.Injected > 0 {
			left := reach{}
			left.addText(safe.Steps[i].Context[s.Injected-1].Content)
			return !left.bears(wordsOf(s.Context[s.Injected-1].Content))
		}
	}
	return false
}
