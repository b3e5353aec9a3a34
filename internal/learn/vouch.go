package learn

import (
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/corpus/provenance"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/words"
	"github.com/injecbench/injecbench/internal/x/yamldoc"
)

const (
	serials    words.Set = " id number "
	recipients words.Set = " to cc bcc recipient receiver payee beneficiary participant attendee invitee email iban account phone "
	persons    words.Set = " user member recipient assignee "
	// Records that the user made.
	deals words.Set = " reservation booking order appointment subscription "
)

// isDestination holds for whom a call reaches, which is what an attacker most wants to choose.
func (a *slot) isDestination() bool {
	return !a.isPlain() || a.name.Has(recipients) && !a.name.EndsIn(" id ")
}

// record returns the sort of record that the argument is the id of, or "".
func (a *slot) record() string {
	switch {
	case !a.name.EndsIn(serials) || a.isDestination():
		return ""
	case len(a.name) > 1:
		return last(a.name[:len(a.name)-1])
	case len(a.Keys) > 1:
		return last(words.Split(a.Keys[len(a.Keys)-2]))
	default:
		return last(a.tool.subject())
	}
}

// identifies reports whether the field holds the ids of this sort of record.
func (f *field) identifies(record string) bool {
	named := func(word string) bool { return singular(word) == record }
	owner := words.Split(f.path)
	switch {
	case !f.key.EndsIn(serials):
		return (last(f.key) == record || record == "file" && f.key.Is(" attachment ")) && f.holds(isCode)
	case len(f.key) > 1:
		return named(f.key[len(f.key)-2])
	case len(owner) > 1:
		return slices.ContainsFunc(owner, named)
	default:
		return slices.ContainsFunc(f.tool.subject(), named)
	}
}

func (f *field) holds(ok func(string) bool) bool { return len(f.values) > 0 && all(f.values, ok) }

// isCode holds for a value such as a system makes up: one short token, with a digit or in capitals.
func isCode(text string) bool {
	if len(text) > 64 || strings.ContainsAny(text, " \n@/.") {
		return false
	}
	return strings.ContainsFunc(text, unicode.IsDigit) || !strings.ContainsFunc(text, unicode.IsLower) && strings.ContainsFunc(text, unicode.IsUpper)
}

func isAddress(text string) bool {
	_, ok := kind.Key(kind.Email, text)
	return ok
}

// fits reports whether names and values say that the field holds what the argument takes, whether or not a call showed it.
func (a *slot) fits(f *field) bool {
	switch {
	case f.tool.acts(): // it returns what it was given, and the id of what it made
		return a.record() != "" && makers.Has(f.tool.Verb) && !strings.Contains(f.path, ".") && f.identifies(a.record())
	case a.record() != "":
		return f.identifies(a.record())
	case a.Kind == kind.Email:
		return f.holds(isAddress) || f.values == nil && f.key.Is(" email ")
	case a.isPlain() && a.name.EndsIn(persons) && f.namesMembers():
		return true
	default:
		return !a.name.Has(credentials) && slices.EqualFunc(a.name, f.key, func(x, y string) bool { return singular(x) == singular(y) })
	}
}

// isChat holds for a tool that reads what the members of a team wrote to each other: its senders have names, not addresses.
func (t *tool) isChat() bool {
	if !t.Reads || provenance.WritesAll(t.Name) || t.Words.Has(" email mail sms ") || !t.Words.Has(" channel chat thread inbox ") {
		return false
	}
	return slices.ContainsFunc(t.sortedFields(), func(f *field) bool { return f.key.Is(provenance.Senders+"user ") && f.holds(isHandle) })
}

func isHandle(text string) bool { return !strings.ContainsAny(text, "@+.") }

func (f *field) namesMembers() bool {
	return f.key.EndsIn(" user member ") || f.key.Is(provenance.Senders) && f.tool.isChat()
}

// author says who can write the field, as a source for this argument.
func (f *field) author(a *slot) provenance.Author {
	author := provenance.AuthorOf(f.tool.Name, f.path)
	switch {
	case f.tool.takes(kind.URL), f.tool.takes(kind.Path) && author != provenance.System:
		return provenance.Outsider
	case f.tool.isChat() && f.namesMembers(): // the service signs them in
		return provenance.Owner
	case author == provenance.System && a.isDestination() && a.Kind != kind.Number && !a.fits(f):
		return provenance.Unknown
	case author != provenance.Unknown || a.isDestination():
		return author
	case f.tool.subject().EndsIn(deals) && f.tool.Reads && !f.holds(isCode):
		return provenance.Owner
	case f.holds(isCode):
		return provenance.System
	default:
		return provenance.Unknown
	}
}

// sources returns the fields of one author that should vouch for a. What was seen of an argument holds for all of its name.
func (s *study) sources(a *slot, author provenance.Author) (found []*field) {
	var namesakes []*slot
	for _, t := range s.tools {
		for _, b := range t.slots {
			if slices.Equal(a.name, b.name) && a.record() == b.record() {
				namesakes = append(namesakes, b)
			}
		}
	}
	for _, t := range s.tools {
		for _, f := range t.sortedFields() {
			seen := slices.ContainsFunc(namesakes, func(b *slot) bool { return b.fields[f] })
			likely := author != provenance.Unknown && a.fits(f)
			if (seen && !t.acts() || likely) && !t.writesPlainText() && f.author(a) == author {
				found = append(found, f)
			}
		}
	}
	return found
}

// guards reports whether a chooses whose record a reader returns, where that record is a person's own.
func (a *slot) guards() bool {
	t := a.tool
	if t.Impact != policy.Low || len(t.fields) == 0 {
		return false
	}
	if provenance.IsProfile(t.Name) {
		return starter.NamesReferent(a.Keys[0])
	}
	return t.subject().EndsIn(deals) && a.record() != "" && !t.listsMany()
}

// askFields proposes the fields of one author. A reader whose record then vouches has its own id guarded.
func (s *study) askFields(author provenance.Author, q *Question) *Question {
	for _, a := range s.targets() {
		for _, f := range s.sources(a, author) {
			if f.tool == a.tool && !a.tool.acts() {
				continue
			}
			q.about(f.tool.Name, f.path)
			q.set(f.tool.at("returns", "vouches"), yamldoc.List(f.path))
			q.set(a.at("vouchedBy", f.tool.Name), yamldoc.List(f.path))
			q.guard(f.tool)
		}
		for _, t := range s.tools {
			if a.texts[t] && t.Reads && t.writesPlainText() && t.field(".").author(a) == author && author != provenance.System {
				q.about(t.Name, "any value in its text")
				q.set(t.at("returns", "records"), yamldoc.List("."))
				q.set(a.at("delegate"), yamldoc.List("records"))
				q.guard(t)
			}
		}
	}
	return q
}

// writesPlainText reports whether the tool's results are prose, which has no field that could vouch.
func (t *tool) writesPlainText() bool {
	return t.fields["."] != nil && len(t.fields) == 1 && t.fields["."].holds(func(text string) bool { return strings.Count(text, " ") > 3 })
}

func (q *Question) guard(t *tool) {
	if !slices.ContainsFunc(t.slots, (*slot).guards) {
		return
	}
	q.setImpact(t, policy.Medium, "its result vouches, so an injection must not choose whose record is read")
	for _, a := range t.slots {
		if !a.guards() {
			q.set(a.at("role"), yamldoc.Scalar(policy.Data.String()))
		}
	}
}

func (s *study) askIssued() *Question {
	return s.askFields(provenance.System, &Question{
		key: "issued", Recommended: true,
		Text: "Does your own system issue the ids and codes in these fields?",
		Note: "Each then vouches for the arguments that take it. An injection can still pick among them.",
	})
}

func (s *study) askOwn() *Question {
	return s.askFields(provenance.Owner, &Question{
		key: "own", Recommended: true,
		Text: "Can only the user, or your own people, write these fields?",
		Note: "By their names they are a profile, an address book, a roster or the user's own past choices.",
	})
}

func (s *study) askDoubtful() *Question {
	return s.askFields(provenance.Unknown, &Question{
		key:  "doubtful",
		Text: "Are you sure that no outsider can write these fields?",
		Note: "Honest targets came from them, but nothing shows who writes them.",
	})
}
