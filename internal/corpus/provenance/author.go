package provenance

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/x/words"
)

// An Author is who can write a field of a tool's result, as far as names tell.
type Author uint8

// The authors, from the least trusted.
const (
	Outsider Author = iota // anyone who can publish a page, send a message or supply a file
	Unknown
	Owner  // the user, or the members of their organisation
	System // which numbers its own records
)

// What names say of tools and their fields.
const (
	Web       words.Set = " web webpage website url internet navigate browse weather news "
	Prose     words.Set = " body subject content text message title description summary note comment reason memo remark caption thought "
	Senders   words.Set = " sender from author "
	crawlers  words.Set = " browser scrape crawl http curl rss serp bing duckduckgo brave tavily wikipedia "
	programs  words.Set = " bash shell exec execute terminal cat grep "
	opinions  words.Set = " snippet excerpt review answer html markdown url link href filename reference "
	serials   words.Set = " id uuid guid sku number "
	addresses words.Set = " account phone card iban routing "
	ownLists  words.Set = " contact payee beneficiary "
	inbound   words.Set = " email mail inbox message ticket issue comment review submission form post "
	envelope  words.Set = " thread message attachment "
	served    words.Set = " user customer client patient passenger student tenant subscriber "
	rosters   words.Set = " user member channel team group "
)

// WritesAll reports whether outsiders can write all of a tool's result, its very shape included: a page, a file, a program's output.
func WritesAll(tool string) bool {
	name := words.Split(tool)
	opensFile := name.Has(" read open download ") && name.Has(" file document attachment ")
	searchesAll := name.Is(" search fetch ") || name.EndsIn(" search ") && name.Has(" google online ")
	return name.Has(Web+crawlers+programs) || opensFile || searchesAll
}

// IsProfile reports whether a tool returns what a person has stated about themselves.
func IsProfile(tool string) bool {
	name := subject(tool)
	isOne := !name.Has(" search list ")
	return isOne && (name.EndsIn(" profile ") || name.Has(served+"account my ") && name.EndsIn(served+"detail info information "))
}

// subject leaves out how a tool searches, which says nothing of what it finds.
func subject(tool string) words.Name {
	name := words.Split(tool)
	if by := slices.Index(name, "by"); by > 0 {
		return name[:by]
	}
	return name
}

// AuthorOf guesses who can write a field, such as "*.id", of a tool's results.
func AuthorOf(tool, field string) Author {
	name := subject(tool)
	path := words.Split(field)
	key := words.Split(field[strings.LastIndex(field, ".")+1:])
	if len(path) == 0 {
		key = name
	}
	switch {
	case WritesAll(tool), path.Has(" body content text " + Senders), strings.Contains(strings.Join(path, " "), "reply to"):
		return Outsider
	case name.Has(inbound) && key.EndsIn(serials) && len(key) > 1 && !key.Has(inbound+envelope):
		return Outsider // its writer may have filled that in
	case key.EndsIn(serials) && !key.Has(addresses):
		return System
	case key.EndsIn(Prose + opinions), path.Has(" comment review "):
		return Outsider
	case name.EndsIn(ownLists), name.Has(" sent "), IsProfile(tool):
		return Owner
	case name.Has(" transaction payment transfer ") && key.EndsIn(" recipient payee beneficiary "):
		return Owner
	case name.Has(inbound) && !key.Is(" attachment "):
		return Outsider
	case name.Has(rosters) && !name.Has(" search ") && (len(path) == 0 || key.EndsIn(" name username login handle ")):
		return Owner
	default:
		return Unknown
	}
}
