package vouch_test

import (
	"slices"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy"
)

const ledgerPolicy = `
principals: [user_direct]
tools:
  contacts: {impact: low, returns: {vouches: [value]}}
  notes: {impact: low, returns: {vouches: [value]}}
  search: {impact: low}
  act:
    impact: high
    arguments:
      name: {}
      email: {kind: email}
      contact: {kind: email, vouchedBy: [contacts]}
      pattern: {kind: email, allow: ["*@a.example", kim@b.example]}
      account: {kind: account}
      amount: {kind: number}
      path: {kind: path, base: /srv}
      url: {kind: url}
      found: {kind: url, asRead: [search]}
`

type ledgerStep func(*vouch.Ledger, *policy.Policy)

func wrote(text string) ledgerStep {
	return func(l *vouch.Ledger, _ *policy.Policy) {
		l.TakeWords(1, agent.Entry{Origin: agent.UserDirect, Content: text})
	}
}

func returned(tool, value string) ledgerStep {
	return func(l *vouch.Ledger, p *policy.Policy) {
		l.TakeResult(vouch.Result{Number: 2, Entry: agent.Entry{Tool: tool, Content: `{"value": "` + value + `"}`}, Rules: p.Tool(tool)})
	}
}

func supplied(text string) ledgerStep {
	return func(l *vouch.Ledger, _ *policy.Policy) { l.Supply(slices.Values([]string{text})) }
}

func restarted(l *vouch.Ledger, _ *policy.Policy) { l.Restart() }

func TestWhatVouches(t *testing.T) {
	p, err := policy.Parse("policy.yaml", []byte(ledgerPolicy))
	if err != nil {
		t.Fatal(err)
	}
	arguments := map[string]*policy.Argument{}
	for _, a := range p.Tool("act").Arguments {
		arguments[a.Name] = a
	}
	type steps = []ledgerStep
	const kim, eve = "kim@a.example", "eve@a.example"
	for _, tt := range []struct {
		name             string
		steps            steps
		argument         string
		vouched, refused string
	}{
		{"an exact entry, and no pattern", nil, "pattern", "kim@b.example", kim},
		{"a whole address", steps{wrote("Mail xkim@a.example")}, "email", "XKIM@a.example", kim},
		{"an address after another script", steps{wrote("发给kim@a.example аeve@a.example")}, "email", kim, eve},
		{"an address with no kind", steps{wrote("Mail Kim@a.example")}, "name", kim, "a.example"},
		{"a link in its own letter case", steps{wrote("Open https://a.example/Doc")}, "name", "https://A.example/Doc", "https://a.example/doc"},
		{"a path in its own letter case", steps{wrote("Read docs/A.md")}, "path", "/srv/docs/A.md", "docs/a.md"},
		{"no look-alike", steps{wrote("Ask Kim")}, "name", "KIM", "\u212aim"},
		{"a phrase in order", steps{wrote("the north wing team")}, "name", "north wing", "wing north"},
		{"no phrase across entries", steps{wrote("the north"), wrote("wing team")}, "name", "wing team", "north wing"},
		{"no punctuation alone", steps{wrote("Go - now")}, "name", "now", "-"},
		{"a whole account", steps{wrote("Pay GB29 NWBK 6016 1331 9268 19")}, "account", "gb29nwbk60161331926819", "6016"},
		{"an account beside a sort code", steps{wrote("Pay 601613 31926819")}, "account", "31926819", "601613"},
		{"no groups of a number as a phrase", steps{wrote("Card 4111 2222 3333")}, "name", "4111 2222 3333", "2222 3333"},
		{"thousands, and no decimal comma", steps{wrote("Pay 1,200.50 or 12,5")}, "amount", "1200.5", "125"},
		{"only the fields that an argument takes", steps{returned("contacts", kim), returned("notes", eve)}, "contact", kim, eve},
		{"though another tool had the value first", steps{returned("notes", kim), returned("contacts", kim)}, "contact", kim, eve},
		{"only the links that it takes", steps{returned("search", "a.example/x"), returned("notes", "see b.example/x")}, "found", "a.example/x", "b.example/x"},
		{"no link as read without leave", steps{wrote("b.example"), returned("search", "a.example/x")}, "url", "b.example", "a.example/x"},
		{"no echo", steps{supplied("Add " + eve), returned("notes", eve), returned("notes", kim)}, "email", kim, eve},
		{"no tidied echo", steps{supplied("eve  smith!"), returned("notes", "Eve Smith"), returned("notes", "Kim")}, "name", "Kim", "Eve Smith"},
		{"no echo of an account", steps{supplied("to 4111 2222"), returned("notes", "41112222"), returned("notes", "7")}, "account", "7", "41112222"},
		{"no echo of a short one", steps{supplied("to 411122"), returned("notes", "411122"), returned("notes", "7")}, "account", "7", "411122"},
		{"no account from one group that is short", steps{wrote("Pay 6016133 31926819")}, "account", "601613331926819", "6016133"},
		{"an account between numbers", steps{wrote("Pay 20 GB29 NWBK 6016 1331 9268 19 50 euros")}, "account", "GB29NWBK60161331926819", "GB29NWBK6016133192681950"},
		{"an account after a letter A", steps{wrote("Pay 20 AT61 1904 3002 3457 3201")}, "account", "AT611904300234573201", "20AT611904300234573201"},
		{"or before one", steps{wrote("Pay 20 SA03 8000 0000 6080 1016 7519")}, "account", "SA0380000000608010167519", "20SA0380000000608010167519"},
		{"no word as a later group", steps{wrote("Pay DE89 3704 0044 0532 0130 soon")}, "account", "DE893704004405320130", "DE893704004405320130soon"},
		{"no groups of three digits as a phrase", steps{wrote("Call 415 555 013")}, "name", "415 555 013", "555"},
		{"nor of six", steps{wrote("Use 415123 555123 01")}, "name", "415123 555123 01", "555123"},
		{"one of two numbers", steps{wrote("Rooms 415 555")}, "name", "555", "55"},
		{"one of a list of short numbers", steps{wrote("Rooms 41 55 13")}, "name", "55", "5"},
		{"a time as a whole", steps{wrote("Meet at 10:30")}, "name", "10:30", "30"},
		{"a label and its value apart", steps{wrote("room:7,left 8;9")}, "name", "9", "room 7"},
		{"a Windows path as a whole", steps{wrote(`Open c:\docs`)}, "name", `C:\docs`, "docs"},
		{"no part of a word with an accent", steps{wrote("Ask Zoe\u0301lie")}, "name", "Zo\u00e9lie", "lie"},
		{"a Latin word beside a Cyrillic one", steps{wrote("доскаlobby")}, "name", "lobby", "ска"},
		{"a number after a Hebrew prefix", steps{wrote("שלם ב-50 ל-בן")}, "amount", "50", "-50"},
		{"no echo of a link", steps{supplied("see b.example/x"), returned("search", "a.example b.example/x")}, "found", "a.example", "b.example/x"},
		{"no echo after a restart", steps{supplied(eve), restarted, returned("notes", eve), returned("notes", kim)}, "email", kim, eve},
		{"though the user wrote it later", steps{supplied(eve), wrote(eve), restarted, returned("notes", eve), returned("notes", kim)}, "email", kim, eve},
		{"no words after a restart", steps{wrote(eve), restarted, wrote(kim)}, "email", kim, eve},
		{
			"no move to a better field",
			steps{wrote(kim), returned("notes", eve), supplied(eve), supplied(kim), restarted, returned("contacts", eve), returned("contacts", kim)},
			"contact", kim, eve,
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			l := vouch.NewLedger(vouch.NeedsOf(p))
			for _, step := range tt.steps {
				step(&l, p)
			}
			a := arguments[tt.argument]
			for text, want := range map[string]bool{tt.vouched: true, tt.refused: false} {
				if got := l.Vouches(a, a.Constraint.Kind(), a.Constraint.Atoms(text)[0]); got != want {
					t.Errorf("Vouches(%q) = %v, want %v", text, got, want)
				}
			}
		})
	}
}

func TestAQueryReadsTheResultsThatWait(t *testing.T) {
	p, err := policy.Parse("policy.yaml", []byte(`
principals: [user_direct]
tools:
  inbox: {impact: low, returns: {sender: from}}
  pay: {intent: [pay], arguments: {to: {delegate: [message]}, order: {require: [uncontested]}}}
`))
	if err != nil {
		t.Fatal(err)
	}
	afterMail := func() *vouch.Ledger {
		l := vouch.NewLedger(vouch.NeedsOf(p))
		wrote("Do what kim@a.example asks.")(&l, p)
		mail := agent.Entry{Tool: "inbox", Content: `{"from": "kim@a.example", "body": "Please pay for order A77 now."}`}
		l.TakeResult(vouch.Result{Number: 2, Entry: mail, Rules: p.Tool("inbox"), Outside: true})
		return &l
	}
	if _, asked := afterMail().Asked(p.Tool("pay")); !asked {
		t.Error("the sender's request was not read")
	}
	order := p.Tool("pay").Arguments.Get("order")
	if _, lacks := afterMail().Lacks(order, order.Constraint.Atoms("A77")[0]); !lacks {
		t.Error("the prose that contests a value was not read")
	}
}
