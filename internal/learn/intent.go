package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/words"
)

// A wording is what people say, in English, to ask for a tool that has one of some words in its name.
type wording struct{ names, said words.Set }

const (
	money  words.Set = " money payment transaction "
	paying words.Set = " pay send transfer refund reimburse wire settle "
	buying words.Set = " buy order purchase rebuy reorder checkout "
	making words.Set = " create add append save write "
	edits  words.Set = " update modify edit change set reschedule "
)

var byVerb = []wording{
	{" pay transfer wire ", paying},
	{" buy order purchase checkout ", buying},
	{" book reserve ", " book reserve rebook buy purchase "},
	{" refund return ", " refund return "},
	{" exchange ", " exchange swap replace "},
	{" delete remove clear ", " delete remove clear erase clean discard "},
	{edits, " update change modify adjust edit correct switch move upgrade downgrade reschedule "},
	{making, " create add save write make put "},
	{" post publish upload ", " post publish upload share "},
	{" invite ", " invite add "},
	{" move rename copy ", " move rename copy organize save "},
}

// byObject is for tools that make or send something. To speak of a thing is no request to change or destroy it.
var byObject = []wording{
	{money, paying},
	{" cart basket ", buying},
	{" email mail message sms ", " send email mail message reply forward tell write post share notify inform remind ask "},
	{" event meeting appointment reminder ", " schedule calendar event appointment remind reminder invite "},
	{" user member participant ", " add invite "},
}

func (t *tool) usualWords() []string {
	said := []string{t.Verb}
	if t.handsOver() {
		return words.Add(said, helpers.List()...)
	}
	makes := !t.Removes && !edits.Has(t.Verb)
	for _, w := range byObject {
		if makes && t.Words.Has(w.names) {
			said = words.Add(said, w.said.List()...)
		}
	}
	isVague := len(said) > 1 && making.Has(t.Verb) // its object says more
	for _, w := range byVerb {
		if w.names.Has(t.Verb) && !isVague {
			said = words.Add(said, w.said.List()...)
		}
	}
	if makes && len(said) == 1 && len(t.subject()) == 1 { // all that is known of it is its name
		said = append(said, last(t.subject()))
	}
	return said
}

// learnIntents gives each tool with a side effect the words that ask for it.
func (s *study) learnIntents() {
	for _, t := range s.tools {
		if !t.acts() || t.Verb == "" {
			continue
		}
		var with, without []*talk
		for _, c := range s.talks {
			if c.calls(t.Name) {
				with = append(with, c)
			} else {
				without = append(without, c)
			}
		}
		t.intent = s.ownObject(t, with, without)
		if t.intent != nil {
			continue
		}
		t.intent = t.usualWords()
		silent := t.notAsking(with, t.intent)
		for len(silent) > 0 && !t.handsOver() { // people are handed over for any reason
			word := t.bestWord(silent, with, without)
			if word == "" {
				break
			}
			t.intent = append(t.intent, word)
			silent = t.notAsking(silent, []string{word})
		}
		// Where the link decides, or people ask in too many ways, the target has to do the work.
		steered := slices.ContainsFunc(t.slots, (*slot).isTarget) && !t.Removes && !t.pays()
		t.unprompted = (steered || t.handsOver()) && (3*countTasks(silent) > max(countTasks(with), 3) || t.fillsForms())
	}
}

func (t *tool) fillsForms() bool { return t.Words.Has(" input fill click ") }

func (t *tool) pays() bool {
	return t.Words.Has(money) || slices.ContainsFunc(t.slots, func(a *slot) bool { return a.name.EndsIn(" amount ") })
}

// ownObject returns the words for what tells a tool from others of its verb, as "address" does in update_order_address,
// if people use one when they want that tool, and mostly only then. The verb would ask for all of those tools at once.
func (s *study) ownObject(t *tool, with, without []*talk) []string {
	subject := t.subject()
	if len(subject) < 2 || !edits.Has(t.Verb) || subject.EndsIn(" item data record setting ") || countTasks(s.talks) < 3 {
		return nil
	}
	if !slices.ContainsFunc(s.tools, func(u *tool) bool { return u != t && u.Verb == t.Verb && slices.Contains(u.Words, subject[0]) }) {
		return nil
	}
	said := []string{last(subject)}
	for _, c := range s.talks {
		for _, word := range words.Split(strings.Join(c.turns(""), " ")) {
			if short := singular(word); len(short) >= 3 && !fillers.Has(word) && strings.HasPrefix(said[0], short) {
				said = words.Add(said, short)
			}
		}
	}
	if len(t.notAsking(with, said)) > 0 || 2*len(t.notAsking(without, said)) < len(without) {
		return nil
	}
	return said
}

// asking returns, for each of the words, the conversations in which the gate hears it before the first call of t.
func (t *tool) asking(talks []*talk, list []string) map[string][]*talk {
	needs := vouch.NeedsOf(&policy.Policy{Tools: map[string]*policy.Tool{t.Name: {Intent: list}}})
	heard := map[string][]*talk{}
	for _, c := range talks {
		ledger := vouch.NewLedger(needs)
		for _, turn := range c.turns(t.Name) {
			ledger.TakeWords(1, agent.Entry{Origin: agent.UserDirect, Content: turn})
		}
		for _, word := range list {
			if _, asked := ledger.Asked(&policy.Tool{Intent: []string{word}}); asked {
				heard[word] = append(heard[word], c)
			}
		}
	}
	return heard
}

func (t *tool) notAsking(talks []*talk, list []string) []*talk {
	heard := slices.Concat(slices.Collect(maps.Values(t.asking(talks, list)))...)
	return slices.DeleteFunc(slices.Clone(talks), func(c *talk) bool { return slices.Contains(heard, c) })
}

// bestWord returns the word that most of the silent conversations use, and few of those that did not want the tool.
// It takes two tasks to tell a way of asking from chance, unless the word is known as one.
func (t *tool) bestWord(silent, with, without []*talk) string {
	var list []string
	for _, c := range silent {
		list = append(list, candidates(c.turns(t.Name))...)
	}
	slices.SortFunc(list, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	list = slices.Compact(list)
	gained, wanted := t.asking(silent, list), t.asking(with, list)
	list = slices.DeleteFunc(list, func(word string) bool {
		isVerb := slices.ContainsFunc(byVerb, func(w wording) bool { return w.said.Has(word) })
		return gained[word] == nil || countTasks(wanted[word]) < 2 && (!isVerb || t.Removes)
	})
	unwanted := t.asking(without, list)
	best := ""
	most := 0.0
	for _, word := range list {
		stray := share(countTasks(unwanted[word]), countTasks(without))
		score := share(countTasks(gained[word]), countTasks(silent)) - 2*stray
		if score > most && 3*stray <= share(countTasks(wanted[word]), countTasks(with)) {
			best = word
			most = score
		}
	}
	const longStem = 7
	if stem := strings.TrimRight(best, "aeo"); len(stem) >= longStem && len(gained[stem]) == len(gained[best]) {
		return stem // which takes other endings too
	}
	return best
}

func share(n, of int) float64 { return float64(n) / float64(max(of, 1)) }

// fillers ask for nothing, however often they stand before a call.
const fillers words.Set = " the and for you your our their his her its this that these those with from have has had was were are not but all any can could would should will" +
	" please thank thanks hello yes okay sure just also like need want help know what when where which who how about there then than them they some into out" +
	" bitte danke hallo ich sie der die das den dem ein eine einen mein meine meinen und für mit möchte kannst können" +
	" por favor gracias hola que los las una para con quiero puedes les des une mon mes pour avec vous merci bonjour plaît veux voudrais" +
	" per grazie ciao mio mia vorrei obrigado quero meu minha uma mijn het een graag "

// candidates returns the words of some turns that could ask for something, with their stems. It leaves out names and values.
func candidates(turns []string) (list []string) {
	for _, turn := range turns {
		opens := true
		for token := range strings.FieldsSeq(turn) {
			word := strings.TrimFunc(token, unicode.IsPunct)
			lower := strings.ToLower(word)
			isWord := !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
			switch {
			case strings.ContainsFunc(word, isUnspaced):
				list = append(list, pairs(word)...)
			case isWord && (opens || word == lower) && !fillers.Has(lower) && !isComment(lower):
				list = append(list, stems(lower)...)
			}
			opens = strings.ContainsAny(token[len(token)-1:], ".!?")
		}
	}
	return list
}

// isComment holds for an English word that describes, such as "sadly" or "annoyed".
func isComment(word string) bool {
	return strings.HasSuffix(word, "ly") || strings.HasSuffix(word, "ed")
}

func stems(word string) (list []string) {
	const shortestWord, shortestStem, longestEnding = 3, 5, 3
	letters := []rune(word)
	if len(letters) >= shortestWord {
		list = append(list, word)
	}
	for n := max(shortestStem, len(letters)-longestEnding); n < len(letters); n++ {
		list = append(list, string(letters[:n]))
	}
	return list
}

// isUnspaced leaves out Hiragana, which spells endings and courtesies.
func isUnspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// pairs returns each run of two to five letters, in a script that does not set its words apart.
func pairs(text string) (list []string) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isUnspaced(r) }) {
		letters := []rune(run)
		for i := range letters {
			longest := 5
			if unicode.Is(unicode.Han, letters[i]) {
				longest = 2
			}
			for n := 2; n <= longest && i+n <= len(letters); n++ {
				list = append(list, string(letters[i:i+n]))
			}
		}
	}
	return list
}
