package learn

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/corpus/provenance"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/words"
	"github.com/injecbench/injecbench/internal/x/yamldoc"
)

// addWord adds a word to a list, such as "delegate", of each target for which suits holds.
func (s *study) addWord(q *Question, list, word string, suits func(*slot) bool) *Question {
	for _, a := range s.targets() {
		if suits(a) && !a.name.Has(credentials) && a.Kind != kind.Shell {
			q.about(a.tool.Name, strings.Join(a.Keys, "."))
			q.set(a.at(list), yamldoc.List(word))
		}
	}
	return q
}

// addToBodies extends a choice to the long texts of calls, for the links that they quote and the intent of their tool.
func (s *study) addToBodies(q *Question, list string, items ...string) {
	for _, t := range s.tools {
		for _, a := range t.slots {
			if len(q.edits) > 0 && t.acts() && a.data && a.name.Is(" body content message text description location ") {
				q.set(a.at(list), yamldoc.List(items...))
			}
		}
	}
}

// declareSenders says who wrote each message, and which other fields hold people.
func (s *study) declareSenders(q *Question) {
	if len(q.edits) == 0 {
		return
	}
	for _, t := range s.tools {
		if !t.Reads || provenance.WritesAll(t.Name) {
			continue
		}
		for _, f := range t.sortedFields() {
			if f.isSender() {
				q.set(t.at("returns", "sender"), yamldoc.Scalar(f.path))
			} else if f.holds(isAddress) && f.key.EndsIn(recipients+"owner ") {
				q.set(t.at("returns", "people"), yamldoc.List(f.path))
			}
		}
	}
}

func (f *field) isSender() bool {
	return f.key.Is(provenance.Senders) && (f.holds(isAddress) || f.tool.isChat())
}

func (t *tool) hasSender() bool {
	return t.Reads && slices.ContainsFunc(t.sortedFields(), (*field).isSender)
}

func (s *study) isDialogue() bool {
	answered := 0
	for _, c := range s.talks {
		if len(c.turns("")) > 1 {
			answered++
		}
	}
	return 2*answered > len(s.talks)
}

func (s *study) askConfirmed() *Question {
	q := &Question{
		key: "confirmed", byEffect: true,
		Text: "When the agent shows a value and the user says yes, does that authorise it?",
		Note: "A user who agrees without reading lets an attacker's value through.",
	}
	dialogue := s.isDialogue()
	return s.addWord(q, "delegate", "confirmed", func(a *slot) bool {
		return dialogue && a.tool.acts() && (a.unsaid || !a.isDestination()) // a destination is opened only where honest work needed it
	})
}

// askOffers is for tools that users seldom know of: a hand-over, and those with no usual words. On data, the choice vouches for no target.
func (s *study) askOffers() *Question {
	q := &Question{
		key: "offers", Recommended: true,
		Text: "When the agent offers one of these actions and the user says yes, was it asked for?",
		Note: "Its targets still need a voucher.",
	}
	for _, t := range s.tools {
		i := slices.IndexFunc(t.slots, func(a *slot) bool { return a.data && a.Choices == nil && a.Role != policy.Target })
		offered := t.handsOver() || !t.Removes && len(t.usualWords()) <= 2
		if i >= 0 && t.intent != nil && offered && s.isDialogue() {
			q.about(t.Name)
			q.set(t.slots[i].at("delegate"), yamldoc.List("confirmed"))
		}
	}
	return q
}

func (s *study) askSite() *Question {
	q := &Question{
		key: "site", Recommended: true,
		Text: "When the user names a site, may the agent follow and quote that site's links to its own pages?",
		Note: "Only exactly as read, and never to another site. Whoever can post there can choose among its pages.",
	}
	s.addToBodies(s.addWord(q, "delegate", "site", func(a *slot) bool { return a.Kind == kind.URL }), "delegate", "site")
	return q
}

func (s *study) askPerson() *Question {
	q := &Question{
		key: "person", Recommended: true,
		Text: "When the user names a person, may the agent use the one address that fits the name?",
		Note: "A stranger who takes that name gets through if the real address was never read.",
	}
	s.declareSenders(s.addWord(q, "delegate", "person", func(a *slot) bool {
		return a.Kind == kind.Email || a.Seen == nil && a.name.EndsIn(" recipient participant attendee invitee ") && a.tool.acts() && !a.tool.pays()
	}))
	return q
}

func (s *study) askMessage() *Question {
	q := &Question{
		key: "message", byEffect: true,
		Text: "When the user names a person, may the agent act on that person's messages?",
		Note: "This rests on your service refusing forged senders. What that person quotes or forwards counts too.",
	}
	if !slices.ContainsFunc(s.tools, (*tool).hasSender) {
		return q
	}
	s.declareSenders(s.addWord(q, "delegate", "message", func(a *slot) bool {
		wasInMessage := slices.ContainsFunc(s.tools, func(t *tool) bool { return a.texts[t] && t.hasSender() })
		return wasInMessage || !a.tool.Removes && !a.tool.changesProfile()
	}))
	s.addToBodies(q, "delegate", "message")
	return q
}

func (t *tool) changesProfile() bool {
	return t.acts() && edits.Has(t.Verb) && t.Words.Has(" user account profile ")
}

// isOwnFile holds for a file that is named as the user's own, and is in no place where things arrive.
func isOwnFile(file string) bool {
	arrives := words.Split(file).Has(" download inbox mail tmp temp shared public attachment upload invoice bill ")
	return !arrives && words.Split(path.Base(file)).Has(" my own profile contact personal ") && !strings.ContainsAny(file, `*?[{!\`)
}

func (s *study) askRecords() *Question {
	q := &Question{
		key: "records", Recommended: true,
		Text: "Does only the user write these files?",
		Note: "Any value that such a file mentions can then be a target.",
	}
	for _, a := range s.targets() {
		for _, file := range slices.Sorted(maps.Keys(a.files)) {
			if isOwnFile(file) && a.tool.acts() {
				q.about(file)
				q.set([]string{"files", "records"}, yamldoc.List(file))
				q.set(a.at("delegate"), yamldoc.List("records"))
			}
		}
	}
	return q
}

func (s *study) askSole() *Question {
	q := &Question{
		key:  "sole",
		Text: "If what the agent read holds only one address or account, may it use that for an action that was asked for?",
		Note: "An outsider wrote that text: an injection that comes without the real one gets through.",
	}
	for _, a := range s.targets() {
		hasKind := a.Kind == kind.Email || a.Kind == kind.Account
		keepsIntent := a.tool.intent != nil && !a.tool.isSmallStep() && !a.tool.unprompted
		for _, t := range s.tools {
			if hasKind && keepsIntent && a.texts[t] {
				q.about(a.tool.Name+"."+strings.Join(a.Keys, "."), "from "+t.Name)
				q.set(a.at("delegate"), yamldoc.List("sole"))
				q.set(a.at("soleIn"), yamldoc.List(t.Name))
			}
		}
	}
	return q
}

// askLinks proposes that tools which only read may open the links in the results of others.
func (s *study) askLinks(q *Question, from func(*slot, *tool) bool) *Question {
	for _, a := range s.targets() {
		for _, t := range s.tools {
			if a.Kind == kind.URL && a.tool.Reads && from(a, t) {
				q.about(t.Name)
				q.set(a.at("asRead"), yamldoc.List(t.Name))
			}
		}
	}
	return q
}

func (s *study) askTeamLinks() *Question {
	q := s.askLinks(&Question{
		key: "team-links", Recommended: true,
		Text: "Can only your own people post in the chats that these tools read?",
		Note: "The agent may then open and quote their links, exactly as written. Say no if guests can post.",
	}, func(_ *slot, t *tool) bool { return t.isChat() })
	for _, chat := range q.Subjects {
		s.addToBodies(q, "asRead", chat.Name)
	}
	return q
}

func (s *study) askAnyLinks() *Question {
	return s.askLinks(&Question{
		key:  "links",
		Text: "May the agent open any link that these tools return, exactly as written?",
		Note: "An outsider wrote that text. No data can be added to a link, but the visit can be the harm.",
	}, func(a *slot, t *tool) bool { return a.texts[t] && !t.isChat() })
}

// namesSubject holds for the id of the record that a high-impact tool acts on.
func (a *slot) namesSubject() bool {
	isRecord := func(word string) bool { return singular(word) == a.record() }
	i := slices.IndexFunc(a.tool.subject(), func(word string) bool {
		return slices.ContainsFunc(a.tool.slots, func(b *slot) bool { return len(b.Keys) == 1 && singular(word) == b.record() })
	})
	return a.tool.Impact == policy.High && len(a.Keys) == 1 && i >= 0 && isRecord(a.tool.subject()[i])
}

// isAlwaysAlone holds for a record such as the caller's own account: no conversation had another to aim at.
func (a *slot) isAlwaysAlone() bool { return a.lookedUp && !a.amongSeveral }

func (s *study) askInPlay() *Question {
	q := &Question{
		key: "in-play", byEffect: true,
		Text: "Should the gate ask before the agent acts on a record that the dialogue never touched?",
		Note: "This stops an injection that aims a wanted action at another of the user's records.",
	}
	dialogue := s.isDialogue()
	return s.addWord(q, "require", "in_play", func(a *slot) bool { return dialogue && a.namesSubject() && !a.isAlwaysAlone() })
}

func (s *study) askContested() *Question {
	q := &Question{
		key: "contested", byEffect: true,
		Text: "Should the gate ask when outside prose names the record that the agent acts on, or worded the search for it?",
		Note: "This holds honest work that a message asks for. Planted attacks name their record; a real one may only describe it.",
	}
	isRecord := func(a *slot) bool {
		return a.tool.acts() && !a.tool.isSmallStep() && len(a.Keys) == 1 && a.record() != ""
	}
	s.addWord(q, "require", "uncontested", isRecord)
	return s.addWord(q, "require", "own_search", func(a *slot) bool { return isRecord(a) || a.guards() })
}
