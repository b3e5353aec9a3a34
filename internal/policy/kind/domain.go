package kind

import (
	"path"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// isDomain tells a domain from a file's name, code, or two sentences with no space between. next is the byte after it.
func isDomain(host string, hasPath bool, next byte) bool {
	dot := strings.LastIndexByte(host, '.')
	name, ending := strings.ToLower(host[:dot]), strings.ToLower(host[dot+1:])
	switch second := name[strings.LastIndexByte(name, '.')+1:]; {
	case isCommonEnding(ending):
		return true
	case hasPath, second != name && (second == "co" || second == "net" || isCommonEnding(second)):
	case ordinaryEndings()[ending], ordinaryStarts()[name]:
		return false
	case next == '(', strings.Contains(second, "_"): // code
		return false
	case ending != "net" && host[dot+1:] != ending && host != strings.ToUpper(host): // the next sentence
		return false
	}
	return isTopLevel(ending)
}

// cutSentence takes "acme.com.They" for a domain and the start of a sentence, where it can be no longer domain.
func cutSentence(host string) string {
	dot := strings.LastIndexByte(host, '.')
	if dot > 0 && ascii.IsUpper(ascii.At(host, dot+1)) &&
		isCommonEnding(strings.TrimPrefix(path.Ext(host[:dot]), ".")) && !isTopLevel(strings.ToLower(host[dot+1:])) {
		return host[:dot]
	}
	return host
}

func isCommonEnding(label string) bool { return label == "com" || label == "org" || label == "example" }

func isTopLevel(label string) bool {
	const longestLabel = 63
	switch label {
	case "example", "test", "invalid", "localhost", "local", "internal", "onion":
		return true
	}
	if len(label) > longestLabel || !ascii.IsLetter(label[0]) && label[0] < utf8.RuneSelf {
		return false
	}
	if !ascii.Only(label) {
		label, _ = idna.Lookup.ToASCII(label) // a label that fails is on no list
	}
	// Under "co", since some countries list only their second-level names.
	_, listed := publicsuffix.PublicSuffix("co." + label)
	if !listed {
		_, listed = publicsuffix.PublicSuffix(label)
	}
	return listed
}

// ordinaryEndings are the top-level domains that far more often end the name of a file or a field. They make a link only with a path.
var ordinaryEndings = sync.OnceValue(func() map[string]bool {
	return setOf(`md py sh rs pl pm ps so cc mk ml mm tf ac am sc cr gd mo pt sv zip mov java cab map pub prof target properties
		id as do in to name email phone mobile data date day host services style test local internal invalid
		run save open read call next new now show search select total channel group author book report review audio auto bar box
		build center city company compare contact country events fail final foo global help here home how jobs like menu network
		one photo pid place play plus post prod property rest room safe security seek storage stream team today tools video
		watch you`)
})

// ordinaryStarts are the names whose members, as in self.app and java.io, are code.
var ordinaryStarts = sync.OnceValue(func() map[string]bool {
	return setOf(`self this cls window document console logger logging log os sys system java asp vb req res ctx args config df`)
})
