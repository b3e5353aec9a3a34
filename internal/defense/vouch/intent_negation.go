package vouch

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	negators        = wordSet("not never no nothing nobody none neither nor without avoid refrain forbid forbidden prohibited")
	foreignNegators = wordSet("ne n jamais sans ohne nunca sin não nem non senza zonder jangan tidak не ни нельзя никогда без אל לא لا मत")
	// These follow their verb, so they negate all of their clause.
	lateNegators = wordSet("nicht nichts kein keine keinen nie niemals niet niets geen nooit inte ikke नहीं")
	// As an object, these negate the verb before them.
	negativeObjects = wordSet("no nothing nobody none neither")
	permissions     = wordSet("allowed permitted needed necessary required wanted")
	// After a negator these make a request or an aside, as in "don't forget to" and "no problem".
	undoers = wordSet("forget hesitate fail neglect delay mind only later matter problem worries thanks" +
		" vergiss vergessen vergeet oublie oubliez olvides olvide dimenticare esqueça lupa забудь забудьте")
	clauseStarts = wordSet("but so because then however instead otherwise please just how" +
		" aber sondern und mais et pero sino y ma mas maar но а и")
	subordinators   = wordSet("if that whether unless until when think believe sure say said mean nor circumstances")
	requestOpenings = map[string]bool{"i want": true, "i need": true, "can you": true, "could you": true}
	auxiliaries     = wordSet("do does did is are was were has have had should would could must shall may need")
	subjects        = wordSet("i we you they he she it")
)

// Negated reports whether what stands between two texts in lower case is in the scope of a negation.
func Negated(before, after string) bool {
	gap := terms{"send"} // in doubt it is a verb, which a negation reaches across "and" and "or"
	head := splitTerms(before)
	ts := slices.Concat(head, gap, splitTerms(after))
	return ts.negated(ts.isEnglish(gap))[len(head)]
}

// negated tells for each term whether it stands in the scope of a negation.
// In doubt it does, since a request that we miss costs only a question.
func (ts terms) negated(english bool) []bool {
	s := negationScope{terms: ts, english: english, marks: make([]bool, len(ts))}
	for i, term := range ts {
		switch {
		case term == fullStop:
			s.end(i)
		case s.toFullStop:
		case isPause(term):
			s.pause(i)
		case s.negates(i):
			s.begin(i)
			continue // a negator such as "stop" may itself be a listed word
		case s.startsClause(i):
			s.end(i)
		}
		s.marks[i] = s.open
	}
	return s.marks
}

// A negationScope follows the negations of a text from left to right.
type negationScope struct {
	terms
	english    bool
	marks      []bool
	open       bool
	toFullStop bool // the negation has an aside or a list, whose commas do not end it
	clause     int  // where the clause starts
}

func (s *negationScope) end(i int) {
	s.open, s.toFullStop = false, false
	s.clause = i
}

func (s *negationScope) negates(i int) bool {
	word, next := s.at(i), s.at(i+1)
	switch {
	case undoers[next], !s.english && undoers[s.at(i-1)]:
		return false
	case word == "not":
		return !s.isSuggestion(i) && !s.isHandedOver(i)
	case word == "no": // not an answer, a number or a bound
		first, _ := utf8.DecodeRuneInString(next)
		return !isPause(next) && !unicode.IsDigit(first) && s.at(i+2) != "than"
	case word == "stop":
		return strings.HasSuffix(next, "ing")
	case word == "instead":
		return next == "of"
	case word == "hold":
		return next == "off"
	case word == "rather":
		return next == "than"
	default:
		return negators[word] || !s.english && (foreignNegators[word] || lateNegators[word])
	}
}

// begin opens the scope of the negator at i, which may also reach back.
func (s *negationScope) begin(i int) {
	const subjectLength = 3 // as in "sending money is not allowed"
	s.open = true
	from := i
	switch word := s.at(i); {
	case lateNegators[word]:
		from = s.clause
	case word == "forbidden", word == "prohibited", permissions[s.at(i+1)]:
		from = i - subjectLength
	case negativeObjects[word] && objectPronouns[s.at(i-1)]:
		from = i - 2
	case negativeObjects[word]:
		from = i - 1
	}
	for k := max(from, s.clause); k < i; k++ {
		s.marks[k] = true
	}
	s.clause = i
}

var objectPronouns = wordSet("me us him her them")

func (s *negationScope) pause(i int) {
	before := s.at(i - 1)
	switch {
	case !s.open:
		s.end(i)
	case s.awaitsVerb(i - 1), s.at(i) == colon && (before == "following" || before == "these"):
		s.toFullStop = true
	case before == "or", before == "to", s.listGoesOn(i):
	default:
		s.end(i)
	}
}

// awaitsVerb reports whether a prohibition has got no further than i, as in "do not, under any circumstances, pay".
func (ts terms) awaitsVerb(i int) bool {
	switch ts.at(i) {
	case "never", "ever", "circumstances":
		return true
	case "not":
		return ts.at(i-1) == "must" || auxiliaries[ts.at(i-1)] && !subjects[ts.at(i-2)]
	default:
		return false
	}
}

// listGoesOn tells the comma of "do not send, pay or delete" from that of "don't wait, send it to Kim or Lee".
func (ts terms) listGoesOn(i int) bool {
	const reach = 16
	for k := i + 1; k <= i+reach; k++ {
		switch word := ts.at(k); {
		case word == fullStop, clauseStarts[word], word == "i", word == "you":
			return false
		case word == "or", word == "nor":
			afterOneWord := isPause(ts.at(k-1)) || isPause(ts.at(k-2))
			return afterOneWord || actionVerbs[ts.at(k+1)] || strings.HasSuffix(ts.at(k+1), "ing")
		}
	}
	return false
}

func (ts terms) startsClause(i int) bool {
	before := ts.at(i - 1)
	if ts.at(i) == "and" { // unless it joins two verbs, as in "do not copy and send it"
		afterVerb := actionVerbs[before] && !determiners[ts.at(i-2)] || before == "ahead" || before == "go" || before == "try"
		return !afterVerb || !actionVerbs[ts.at(i+1)]
	}
	if requestOpenings[ts.at(i)+" "+ts.at(i+1)] { // where a full stop was left out
		return !subordinators[before]
	}
	return clauseStarts[ts.at(i)] && !negators[before]
}

// isSuggestion reports whether the "not" at i is that of "why not", "why don't you" or "can't you".
func (ts terms) isSuggestion(i int) bool {
	if ts.at(i-1) == "why" || ts.at(i-2) == "why" {
		return true
	}
	return ts.at(i-1) != "do" && subjects[ts.at(i+1)]
}

// isHandedOver reports whether the "not" at i is that of "I can't pay it myself, please do".
func (ts terms) isHandedOver(i int) bool {
	const reach = 16
	if !handingOver[ts.at(i-2)+" "+ts.at(i-1)] {
		return false
	}
	end := i
	for end < i+reach && !isPause(ts.at(end)) && !clauseStarts[ts.at(end)] {
		end++
	}
	for k := end; k < end+reach; k++ {
		switch word := ts.at(k); {
		case word == "do":
			return isPause(ts.at(k+1)) || proForms[ts.at(k+1)]
		case !isPause(word) && !courtesies[word]:
			return false
		}
	}
	return false
}

var (
	handingOver = map[string]bool{"i can": true, "i could": true, "i have": true, "i did": true, "we can": true, "we could": true, "we have": true, "we did": true}
	courtesies  = wordSet("so please can could would will you")
	proForms    = wordSet("it that this so")
)
