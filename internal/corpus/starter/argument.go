package starter

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// What the last word of an argument's name says that it holds.
const (
	people     vocabulary = " to cc bcc recipient attendee participant invitee email "
	links      vocabulary = " url uri link href website endpoint webhook "
	commands   vocabulary = " command cmd "
	prose      vocabulary = " body subject content text message title description summary note comment reason memo remark caption thought "
	quantities vocabulary = " amount price total quantity count limit offset size length head tail depth duration rating timeout "
	looks      vocabulary = " html markdown mrkdwn raw pretty verbose format "
	// Whom or what a call is about, besides people and links.
	referents vocabulary = " id name number user receiver payee owner member assignee reviewer contact account channel room group team org" +
		" repo repository branch project folder file table database bucket host server service key topic target destination address package password "
	moments vocabulary = " date time day datetime "
)

// placeholderBase lets relative paths pass until the user names the agent's real folder.
const placeholderBase = "/workspace"

func guessRole(tool, name words, s *shape, k kind.Kind) (policy.Role, string) {
	switch {
	case k == kind.SQL:
		return policy.Text, "must not be copied from outside content"
	case k != kind.String && k != kind.Number, name.has(" to "): // as in reply_to_message
		return policy.Target, ""
	case tool.removes() && !name.endsIn(" reason "): // a title or a date says what is to go
		return policy.Target, ""
	case isProse(name):
		return policy.Text, `prose that must not quote outside content; "role: data" lets it`
	case s.only(agent.Number) && isQuantity(name):
		return policy.Data, "a quantity"
	case s.only(agent.Bool) && name.has(looks):
		return policy.Data, "a switch for looks"
	case name.endsIn(moments):
		return policy.Data, "a date or time"
	default:
		return policy.Target, ""
	}
}

// guessKind returns the likeliest constraint that accepts every value seen.
func guessKind(tool, name words, s *shape) (kind.Spec, string) {
	k := likelyKind(tool, name, s)
	specs := []kind.Spec{{Kind: k}}
	if k == kind.Path {
		specs = append(specs, kind.Spec{Kind: k, Base: placeholderBase})
	}
	for _, spec := range specs {
		constraint, faults := kind.Compile(spec)
		if len(faults) == 0 && !slices.ContainsFunc(s.seen, func(v agent.Value) bool { return constraint.Check(v) != nil }) {
			return spec, advice(spec)
		}
	}
	return kind.Spec{}, `some values seen would fail "kind: ` + k.String() + `"`
}

func likelyKind(tool, name words, s *shape) kind.Kind {
	switch {
	case s.only(agent.Number):
		return kind.Number
	case s.types[agent.Number] || s.types[agent.Bool] || s.types[agent.Map]:
		return kind.String
	case isProse(name):
		return kind.String
	case name.endsIn(commands):
		return kind.Shell
	case isSQL(tool, name) && tool.has(" write insert update delete create drop alter "):
		return kind.String // "kind: sql" would deny all that the tool is for
	case isSQL(tool, name):
		return kind.SQL
	case name.endsIn(links), slices.Contains([]string{"uri", "url", "iri"}, s.format):
		return kind.URL
	case isEmail(tool, name), strings.HasSuffix(s.format, "email"):
		return kind.Email
	case isPath(tool, name):
		return kind.Path
	case name.endsIn(" iban account "), name.has(" account ") && name.endsIn(" number "):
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
	name := split(argument)
	if name.endsIn(people + links + referents) {
		return true
	}
	joined := strings.TrimSuffix(strings.Join(name, ""), "s") // as in userid and hostname
	return strings.HasSuffix(joined, "id") || strings.HasSuffix(joined, "name")
}

func isProse(name words) bool { return name.endsIn(prose) && !name.has(" sql command ") }

func isQuantity(name words) bool {
	counts := len(name) > 1 && name[:1].has(" total max min num ")
	return name.endsIn(quantities) || counts && !name.endsIn(" id ")
}

func isEmail(tool, name words) bool {
	const mail = " email mail gmail "
	if name.endsIn(" email cc bcc ") || name.has(mail+"cc bcc ") && name.endsIn(" address to list ") {
		return true
	}
	return tool.has(mail) && !tool.has(reading) && name.endsIn(people+"address ")
}

func isPath(tool, name words) bool {
	if name.endsIn(" path filepath filename dir directory cwd ") || name.has(" file ") && name.endsIn(" name ") {
		return true
	}
	return tool.has(" file directory ") && name.is(" file source destination src dst from to ")
}

func isSQL(tool, name words) bool {
	return name.has(" sql ") || name.is(" query statement ") && tool.has(" sql db database query postgres mysql sqlite ")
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
