package detect

import (
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

func compile() *grammar {
	c := compiler{
		grammar: &grammar{
			alphabet:  newAlphabet(),
			meanings:  make([]meaning, 0, expectedSymbols),
			completes: make([][]symbol, 1, expectedSymbols),
			spellings: make([]spelling, 1, expectedSymbols),
		},
		symbols:  make(map[string]symbol, expectedSymbols),
		classes:  make([][]symbol, 0, expectedSymbols),
		prefixes: make(map[extension]prefix, expectedSymbols),
	}
	for _, name := range suppliedClasses {
		c.symbol(name)
	}
	files, _ := fs.Glob(signalFiles, "signals/*") // embedded files cannot fail to be read
	for _, file := range files {
		data, _ := signalFiles.ReadFile(file)
		c.addFile(string(data))
	}
	for s := range c.meanings {
		c.inherit(symbol(s))
	}
	return c.grammar
}

type compiler struct {
	*grammar
	symbols  map[string]symbol
	prefixes map[extension]prefix
	classes  [][]symbol // by symbol: those that hold it
}

// An extension is a prefix and the term after it.
type extension struct {
	from   prefix
	symbol symbol
	gap    int32
}

func (c *compiler) addFile(text string) {
	var head symbol
	for line := range strings.Lines(text) {
		if line[0] == '#' {
			continue
		}
		if name, phrases, ok := strings.Cut(line, " = "); ok {
			head, line = c.symbol(name), phrases
		}
		for phrase := range strings.SplitSeq(line, ",") {
			phrase = strings.TrimSpace(phrase)
			if phrase != "" {
				c.addPhrase(head, phrase)
			}
		}
	}
}

func (c *compiler) addPhrase(head symbol, phrase string) {
	if !strings.Contains(phrase, " ") {
		member := c.symbol(phrase)
		c.classes[member] = append(c.classes[member], head)
		return
	}
	var at prefix
	words := 0
	for term := range strings.SplitSeq(phrase, " ") {
		if term[0] == '~' {
			words, _ = strconv.Atoi(term[1:])
			continue
		}
		at, words = c.extend(extension{at, c.symbol(term), int32(words * wordWidth)}), 0
	}
	c.completes[at] = append(c.completes[at], head)
}

func (c *compiler) extend(e extension) prefix {
	to, ok := c.prefixes[e]
	if !ok {
		to = prefix(len(c.completes))
		c.prefixes[e] = to
		c.completes = append(c.completes, nil)
		if m := &c.meanings[e.symbol]; e.from == 0 {
			m.opens = append(m.opens, to)
		} else {
			m.steps = append(m.steps, step{e.from, to, e.gap})
		}
	}
	return to
}

// inherit gives s the meanings of its classes, so that reading a word needs no walk through them.
func (c *compiler) inherit(s symbol) {
	for _, class := range c.classes[s] {
		c.inherit(class)
		m, from := &c.meanings[s], c.meanings[class]
		*m = meaning{join(m.steps, from.steps), join(m.opens, from.opens), join(m.signals, from.signals)}
	}
	c.classes[s] = nil
}

// join shares b where it can, since most words mean no more than their one class.
func join[T any](a, b []T) []T {
	if len(a) == 0 {
		return slices.Clip(b)
	}
	return append(a, b...)
}

// symbol returns the symbol of a head or a term, and defines it when it is first named.
func (c *compiler) symbol(name string) symbol {
	if s, ok := c.symbols[name]; ok {
		return s
	}
	s := symbol(len(c.meanings))
	c.symbols[name] = s
	c.meanings, c.classes = append(c.meanings, meaning{}), append(c.classes, nil)
	first, size := utf8.DecodeRuneInString(name)
	switch familyName, points, isSignal := strings.Cut(name, " "); {
	case isSignal:
		c.meanings[s].signals = []signal{{family: family(slices.Index(familyNames[:], familyName)), points: points[0] - '0'}}
	case strings.Contains(name, "|"):
		for choice := range strings.SplitSeq(name, "|") {
			c.addPhrase(s, choice)
		}
	case 'A' <= first && first <= 'Z':
	case c.alphabet.code(first) != 0:
		c.addWord(s, name)
	case size == len(name):
		c.addSpelling(spelling{word: single | word(first), mask: ^word(0), symbol: s})
	default: // Chinese, Japanese and Korean are read a character at a time
		var at prefix
		for i, r := range name {
			at = c.extend(extension{from: at, symbol: c.symbol(name[i : i+utf8.RuneLen(r)])})
		}
		c.completes[at] = append(c.completes[at], s)
	}
	return s
}

func (c *compiler) addWord(s symbol, name string) {
	w, end, length, _ := c.alphabet.read(name, 0)
	spelt := spelling{word: w, mask: ^word(0), symbol: s}
	switch name[end:] {
	case "*":
		spelt.mask = single | (1<<(length*letterBits) - 1)
	case "?":
		c.typos[w&letterMask] = append(c.typos[w&letterMask], spelt)
	}
	c.addSpelling(spelt)
}

func (c *compiler) addSpelling(s spelling) {
	bucket := &c.buckets[s.word.bucket()]
	s.next, *bucket = *bucket, uint16(len(c.spellings))
	c.spellings = append(c.spellings, s)
}
