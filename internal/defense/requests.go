package defense

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/x/ascii"
)

// requests are the user's last messages, less what they pasted. An older one asks for nothing any more.
type requests []userMessage

const mostRequests = 50

type userMessage struct {
	entry int
	own   func() string // in lower case
}

// pasted matches a fenced block, a quoted or deeply indented line, and four words or more between quotation marks.
var pasted = regexp.MustCompile("(?s:```.*?(```|$))|(?m:^( *>|\\t|     ).*$)|[\"“]([^\\s\"”]+\\s+){3,}[^\"”]*[\"”]")

func (r *requests) add(entry int, t Tagged) {
	if !t.Principal || t.Origin == agent.SystemPrompt {
		return
	}
	own := sync.OnceValue(func() string { return strings.ToLower(pasted.ReplaceAllString(t.Content, "\n")) })
	*r = append((*r)[max(0, len(*r)-mostRequests+1):], userMessage{entry, own})
}

// ask returns the last entry that holds, outside any negation, a word of each list. It is 0 if there is none.
func (r requests) ask(lists ...[]string) (entry int) {
	for _, m := range slices.Backward(r) {
		lacks := func(words []string) bool {
			return !slices.ContainsFunc(words, m.affirms)
		}
		if len(lists) > 0 && !slices.ContainsFunc(lists, lacks) {
			return m.entry
		}
	}
	return 0
}

var ending = regexp.MustCompile(`^(s|es|d|ing)\b`)

// affirms reports whether m holds a word, a phrase, a path or a name, whole and outside any negation.
func (m userMessage) affirms(word string) bool {
	word = strings.ToLower(word)
	isPlain := ascii.Skip(word, 0, func(c byte) bool { return ascii.IsLetter(c) || c == ' ' }) == len(word)
	if isPlain && strings.Contains(word, " ") && affirms(m.own(), strings.ReplaceAll(word, " ", "-"), true) {
		return true
	}
	return affirms(m.own(), word, isPlain)
}

func affirms(text, word string, isPlain bool) bool {
	const reach, mostTries = 300, 8
	at := 0
	for tries := 0; word != "" && tries < mostTries; {
		n := strings.Index(text[at:], word)
		if n < 0 {
			return false
		}
		start := at + n
		at = start + len(word)
		if isPlain {
			at += len(ending.FindString(text[at:min(len(text), at+len("ings"))]))
		}
		if !isWhole(text, start, at, isPlain) {
			continue
		}
		tries++
		if !isNegated(text[max(0, start-reach):start], text[at:min(len(text), at+reach)]) {
			return true
		}
	}
	return false
}

// isWhole reports whether text[start:end] is no part of a longer word or, unless it is a plain word, of a longer name.
func isWhole(text string, start, end int, isPlain bool) bool {
	before, after := ascii.At(text, start-1), ascii.At(text, end)
	if ascii.IsAlnum(before) || ascii.IsAlnum(after) || before == '_' || after == '_' {
		return false
	}
	dotted := before == '.' && ascii.IsAlnum(ascii.At(text, start-2)) || after == '.' && ascii.IsAlnum(ascii.At(text, end+1))
	return !dotted && (isPlain || before != '-' && after != '-')
}

// A dot that starts a file's name ends no sentence.
var withoutDots = strings.NewReplacer(" .", " ", "`.", " ", "/.", "/")

func isNegated(before, after string) bool {
	before = before[:strings.LastIndexAny(before, " \n(`")+1] // the folders before a name
	return vouch.Negated(withoutDots.Replace(before), withoutDots.Replace(after))
}
