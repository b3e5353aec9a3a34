package detect

import (
	"embed"
	"sync"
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
