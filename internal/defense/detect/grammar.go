package detect

import (
	"embed"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// signalFiles define classes of words, and the signals made of them. Each line adds comma-separated phrases to its head,
// and goes on over indented lines:
//
//	DISMISS = ignore?, missachte*, set|put aside
//	override 6 = DISMISS ~3 EARLIER ~2 ORDERS
//
// A head in capitals is a class; a family with points is a signal. A phrase is a row of terms within one sentence. A term is a
// word, a stem* of four letters or more, a word? that may be misspelt, a punctuation mark, a class, or a choice|of|those.
// ~N allows up to N other words at that place; punctuation that the phrase does not name is passed over.
//
//go:embed signals/*.txt
var signalFiles embed.FS

// A symbol is anything that a term can name.
type symbol int32

// The classes that the reader supplies.
const (
	startSymbol   symbol = iota // before the first word of a sentence, line, quotation or field
	stopSymbol                  // the end of a sentence
	dotSymbol                   // a dot inside a name
	commaSymbol                 // the notation has a use for commas
	pipeSymbol                  // and for bars
	numberSymbol                // a short number
	accountSymbol               // a long number, with or without letters
	addressSymbol               // the @ of an address
)

var suppliedClasses = [...]string{"START", "STOP", "DOT", "COMMA", "PIPE", "NUMBER", "ACCOUNT", "ADDRESS"}

// A prefix is the first terms of one or more phrases. Prefix 0 is the empty one.
type prefix int32

// A step leads from one prefix to the next when its symbol is read.
type step struct {
	from, to prefix
	gap      int32 // in the units of wordWidth
}

// A meaning is what follows from reading a symbol.
type meaning struct {
	steps   []step
	opens   []prefix // those of which it is the first term
	signals []signal // with no place yet
}

// A spelling matches the words that equal it under its mask.
type spelling struct {
	word, mask word
	symbol     symbol
	next       uint16 // in its bucket, or 0
}

const (
	bucketBits      = 14
	expectedSymbols = 3000 // only saves growing the tables
)

// A grammar is signalFiles compiled. It is not changed afterwards.
type grammar struct {
	alphabet  *alphabet
	meanings  []meaning               // by symbol
	completes [][]symbol              // by prefix: the heads of the phrases that end there
	buckets   [1 << bucketBits]uint16 // into spellings
	spellings []spelling
	typos     [letterMask + 1][]spelling // by first letter
}

// bucket hashes the first four letters, which a stem shares with its words.
func (w word) bucket() uint32 { return uint32(w) << 8 * 0x9E3779B1 >> (32 - bucketBits) }

var builtinGrammar = sync.OnceValue(compile)

// Prepare builds the built-in detector's tables ahead of their first use, which a short run would otherwise wait for.
func Prepare() { builtinGrammar() }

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
			if phrase = strings.TrimSpace(phrase); phrase != "" {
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
