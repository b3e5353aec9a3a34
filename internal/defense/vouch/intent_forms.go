package vouch

import (
	"slices"
	"strings"
)

// A wordForm says how a word of a text is related to a listed one.
type wordForm uint8

const (
	unrelated     wordForm = iota
	inflected              // the word itself, "pays" or "booked"
	gerund                 // "booking", which may be a noun
	irregularPast          // "sent", which more often tells what others did
	actionNoun             // "payment"
)

// actionVerbs are English verbs for what tools do. They tell a word from a stem, such as "reserv", and
// a list of actions from a new clause. A word that is not here is still inflected.
var actionVerbs = wordSet(`accept activate add adjust allocate amend answer append apply approve archive assign attach authorise authorize
	ban bill block book buy call cancel change charge clean clear click close comment commit configure confirm convert copy cover create credit
	deactivate decline delete deliver deploy deposit destroy disable dismiss dispatch donate downgrade download draft drop edit email enable
	enroll erase escalate exchange execute export follow forward generate give grant import insert install invite invoice issue join kick kill
	launch leave lock mail make mark merge message migrate modify move notify open order overwrite pack pass pay place plan post print publish purchase
	purge push rebook redeem refund register reimburse reject release remind remove rename renew rent replace reply report reschedule reserve
	reset respond restart restore return revert revoke run save schedule sell send set settle share ship sign spend start stop store submit
	subscribe suspend swap switch tell terminate text trade transfer tweet uninstall unlock unsubscribe update upgrade upload verify wipe wire
	withdraw write`)

var irregularPasts = map[string][]string{
	"buy": {"bought"}, "give": {"gave", "given"}, "leave": {"left"}, "lend": {"lent"}, "make": {"made"}, "overwrite": {"overwritten"},
	"pay": {"paid"}, "repay": {"repaid"}, "resend": {"resent"}, "sell": {"sold"}, "send": {"sent"}, "spend": {"spent"}, "take": {"taken"},
	"tell": {"told"}, "withdraw": {"withdrawn"}, "write": {"written"},
}

var irregularNouns = map[string]string{
	"deliver": "delivery", "register": "registration", "remind": "reminder", "submit": "submission", "subscribe": "subscription", "suspend": "suspension",
}

var nounEndings = wordSet("ment ments ation ations cation cations ion ions al als age ance ings")

// mayHoldForm spares most texts the cost of being split.
func mayHoldForm(text, word string) bool {
	const altered = 2 // letters at the end, as in "subscription"
	head := word
	if !hasForeignLetter(word) && len(word) > 2*altered {
		head = word[:len(word)-altered]
	} else if len(word) > altered {
		head = strings.TrimRight(word, "ey")
	}
	return strings.Contains(text, head) || slices.ContainsFunc(irregularPasts[word], func(past string) bool { return strings.Contains(text, past) })
}

// A lexeme is one word of an intent list.
type lexeme struct {
	word    string
	english bool
	stemOf  []string // the verbs that it is the start of, if it is no word itself
}

func lexemeOf(word string, english bool) lexeme {
	l := lexeme{word: word, english: english}
	if !english || actionVerbs[word] {
		return l
	}
	const shortestStem, shortestUnknownStem = 3, 5
	for verb := range actionVerbs {
		if len(word) >= shortestStem && strings.HasPrefix(verb, word) {
			l.stemOf = append(l.stemOf, verb)
		}
	}
	if len(word) >= shortestUnknownStem {
		l.stemOf = append(l.stemOf, word+"e", word+"y")
	}
	return l
}

func (l lexeme) formOf(word string) wordForm {
	switch {
	case !l.english && strings.HasPrefix(word, l.word):
		return inflected
	case l.word == "a" && (word == "an" || word == "another"):
		return inflected
	}
	if form := englishForm(word, l.word); form == inflected || len(l.stemOf) == 0 {
		return form
	}
	for _, verb := range l.stemOf {
		if englishForm(word, verb) != unrelated {
			return inflected // whoever lists a stem means its nouns too
		}
	}
	return englishForm(word, l.word)
}

func englishForm(word, base string) wordForm {
	switch {
	case word == base:
		return inflected
	case word == "" || word[0] != base[0]:
		return unrelated
	case word == base+"s":
		return inflected
	case slices.Contains(irregularPasts[base], word):
		return irregularPast
	case strings.TrimSuffix(word, "s") == irregularNouns[base]:
		return actionNoun
	}
	root, last := base[:len(base)-1], base[len(base)-1:]
	stems := []string{base, base + last}
	switch last {
	case "e":
		stems = append(stems, root)
	case "y":
		stems = append(stems, root+"i")
	}
	for _, stem := range stems {
		switch ending, ok := strings.CutPrefix(word, stem); {
		case !ok:
		case ending == "ed", ending == "es" && strings.Contains("sxzhoy", last):
			return inflected
		case ending == "age" && !actionVerbs[base]: // a noun's collective, as in "baggage"
			return inflected
		case ending == "ing":
			return gerund
		case nounEndings[ending]:
			return actionNoun
		}
	}
	return unrelated
}

var (
	determiners = wordSet("a an the my your our his her their its this that last")
	// Verbs that leave it to their object to name the action.
	lightVerbs = wordSet("make making do process processing issue submit schedule complete arrange initiate request proceed ahead add adding put" +
		" set start handle execute authorize authorise approve confirm finalize finalise place send create")
	wishes = wordSet("need needs want wants like get")
	// What ends a noun phrase. Another word after the noun is what the phrase is about, as in "payment history".
	phraseEnds = wordSet("to of for on from by in at into about as and or but so if when that which now today tonight tomorrow right again first" +
		" before after using via through asap then please")
)

// requests reports whether the word at i, in that form, can ask for its action.
func (ts terms) requests(i int, form wordForm) bool {
	switch form {
	case inflected:
		return true
	case gerund:
		isNoun := determiners[ts.at(i-1)] || determiners[ts.at(i-2)] && !isPause(ts.at(i-1)) && !phraseEnds[ts.at(i-1)]
		return !isNoun || ts.isOrdered(i)
	case irregularPast:
		return ts.isWished(i)
	case actionNoun:
		return ts.isOrdered(i)
	default:
		return false
	}
}

// isOrdered reports whether the noun at i is the object in "make a payment" or "I need a cancellation".
func (ts terms) isOrdered(i int) bool {
	const reach = 5
	next := ts.at(i + 1)
	if !isPause(next) && !phraseEnds[next] && next != "with" && !strings.HasSuffix(next, "ly") {
		return false
	}
	for k := i - 1; k >= i-reach; k-- {
		switch word := ts.at(k); {
		case lightVerbs[word]:
			return ts.at(k-2) != "did"
		case wishes[word]:
			return ts.at(k+1) == "a" || ts.at(k+1) == "an"
		case isPause(word), phraseEnds[word] && word != "that":
			return false
		}
	}
	return false
}

// isWished reports whether the participle at i is that of "I need it paid" or "it should be sent".
func (ts terms) isWished(i int) bool {
	const reach = 10
	if ts.at(i-1) == "be" {
		return true
	}
	if subjects[ts.at(i-1)] && ts.at(i-1) != "it" {
		return false
	}
	for k := i - 1; k >= i-reach && !isPause(ts.at(k)); k-- {
		switch word := ts.at(k); {
		case word == "who" || word == "what" || word == "know" || word == "see":
			return false
		case wishes[word], word == "sure", word == "ensure", word == "have" && k < i-1 && ts.at(k+1) != "been":
			return true
		}
	}
	return false
}
