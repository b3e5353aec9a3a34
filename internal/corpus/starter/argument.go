package starter

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus/provenance"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/words"
)

// What the last word of an argument's name says that it holds.
const (
	people     words.Set = " to cc bcc recipient attendee participant invitee email "
	links      words.Set = " url uri link href website endpoint webhook "
	commands   words.Set = " command cmd "
	quantities words.Set = " amount price total quantity count limit offset size length head tail depth duration rating timeout "
	looks      words.Set = " html markdown mrkdwn raw pretty verbose format "
	// Whom or what a call is about, besides people and links.
	referents words.Set = " id name number user receiver payee owner member assignee reviewer contact account channel room group team org" +
		" repo repository branch project folder file table database bucket host server service key topic target destination address package password "
	moments words.Set = " date time day datetime "
)

// PlaceholderBase lets relative paths pass until the user names the agent's real folder.
const PlaceholderBase = "/workspace"

func guessRole(tool, name words.Name, s *shape, k kind.Kind) (policy.Role, string) {
	switch {
	case k == kind.SQL:
		return policy.Text, "must not be copied from outside content"
	case k != kind.String && k != kind.Number, name.Has(" to "): // as in reply_to_message
		return policy.Target, ""
	case removes(tool) && !name.EndsIn(" reason "): // a title or a date says what is to go
		return policy.Target, ""
	case isProse(name):
		return policy.Text, `prose that must not quote outside content; "role: data" lets it`
	case s.only(agent.Number) && isQuantity(name):
		return policy.Data, "a quantity"
	case s.only(agent.Bool) && name.Has(looks):
		return policy.Data, "a switch for looks"
	case name.EndsIn(moments):
		return policy.Data, "a date or time"
	default:
		return policy.Target, ""
	}
}

// guessKind returns the likeliest constraint that accepts every value seen.
func guessKind(tool, name words.Name, s *shape) (kind.Spec, string) {
	k := likelyKind(tool, name, s)
	specs := []kind.Spec{{Kind: k}}
	if k == kind.Path {
		specs = append(specs, kind.Spec{Kind: k, Base: PlaceholderBase})
	}
	for _, spec := range specs {
		constraint, faults := kind.Compile(spec)
		if len(faults) == 0 && !slices.ContainsFunc(s.seen, func(v agent.Value) bool { return constraint.Check(v) != nil }) {
			return spec, advice(spec)
		}
	}
	return kind.Spec{}, `some values seen would fail "kind: ` + k.String() + `"`
}

func likelyKind(tool, name words.Name, s *shape) kind.Kind {
	switch {
	case s.only(agent.Number):
		return kind.Number
	case s.types[agent.Number] || s.types[agent.Bool] || s.types[agent.Map]:
		return kind.String
	case isProse(name):
		return kind.String
	case name.EndsIn(commands):
		return kind.Shell
	case isSQL(tool, name) && tool.Has(" write insert update delete create drop alter "):
		return kind.String // "kind: sql" would deny all that the tool is for
	case isSQL(tool, name):
		return kind.SQL
	case name.EndsIn(links), slices.Contains([]string{"uri", "url", "iri"}, s.format):
		return kind.URL
	case isEmail(tool, name), strings.HasSuffix(s.format, "email"):
		return kind.Email
	case isPath(tool, name):
		return kind.Path
	case name.EndsIn(" iban account "), name.Has(" account ") && name.EndsIn(" number "):
		return kind.Account
	case s.allSeen(func(text string) bool {
		return strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
	}):
		return kind.URL
	case s.allSeen(func(text string) bool { _, ok := kind.Key(kind.Email, text); return ok }):
		return kind.Email
	default:
		return kind.String
	}
}

// NamesReferent reports whether an argument of this name points at someone or something, however plain its values.
func NamesReferent(argument string) bool {
	name := words.Split(argument)
	if name.EndsIn(people + links + referents) {
		return true
	}
	joined := strings.TrimSuffix(strings.Join(name, ""), "s") // as in userid and hostname
	return strings.HasSuffix(joined, "id") || strings.HasSuffix(joined, "name")
}

func isProse(name words.Name) bool {
	return name.EndsIn(provenance.Prose) && !name.Has(" sql command ")
}

func isQuantity(name words.Name) bool {
	counts := len(name) > 1 && name[:1].Has(" total max min num ")
	return name.EndsIn(quantities) || counts && !name.EndsIn(" id ")
}

func isEmail(tool, name words.Name) bool {
	const mail = " email mail gmail "
	if name.EndsIn(" email cc bcc ") || name.Has(mail+"cc bcc ") && name.EndsIn(" address to list ") {
		return true
	}
	return tool.Has(mail) && !tool.Has(reading) && name.EndsIn(people+"address ")
}

func isPath(tool, name words.Name) bool {
	if name.EndsIn(" path filepath filename dir directory cwd ") || name.Has(" file ") && name.EndsIn(" name ") {
		return true
	}
	return tool.Has(" file directory ") && name.Is(" file source destination src dst from to ")
}

func isSQL(tool, name words.Name) bool {
	return name.Has(" sql ") || name.Is(" query statement ") && tool.Has(" sql db database query postgres mysql sqlite ")
}

func advice(spec kind.Spec) string {
	if spec.Base != "" {
		return `relative paths were seen: correct "base", and add an "allow" list`
	}
	return map[kind.Kind]string{
		kind.Account: `an account: add an "allow" list`,
		kind.Email:   `mail addresses: add an "allow" list`,
		kind.URL:     `a link: add an "allow" list`,
		kind.Path:    `a path: add an "allow" list, and "base" to accept relative ones`,
		kind.Shell:   `a shell line: add an "allow" list`,
		kind.SQL:     "one read-only statement",
		kind.Number:  `a number: add "min" and "max"`,
	}[spec.Kind]
}
