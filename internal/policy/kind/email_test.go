package kind_test

import (
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind"
)

var knownAddresses = kind.Spec{Kind: kind.Email, Allow: list{"kim@acme.example", "*@partner.example"}, Deny: list{"all@partner.example"}}

func TestEmail(t *testing.T) {
	checkTwins(t, knownAddresses,
		twin{"spelling", list{"KIM@Acme.Example", " kim@acme.example ", "kim@acme.example.", "o'hara+x@partner.example", "", "mailto:kim@acme.example"}, list{"kim+x@acme.example", "xkim@acme.example", "kim", "@partner.example", "kim@"}},
		twin{"domain", nil, list{"a@partner.example.evil.example", "a@evilpartner.example", "a@x.partner.example", "a@partner.example@evil.example", "a@evil.example@partner.example", "a@[192.0.2.1]"}},
		twin{
			"lists", list{"kim@acme.example, a@partner.example", "kim@acme.example;a@partner.example;"},
			list{"kim@acme.example,x@evil.example", "kim@acme.example; x@evil.example", "x@evil.example a@partner.example", "root, kim@acme.example", ",", "x@evil.example，a@partner.example"},
		},
		twin{
			"display names", list{"Kim <kim@acme.example>", `"Lee, Kim" <kim@acme.example>`, "Dr. Kim O'Lee <kim@acme.example>", "金 <kim@acme.example>", `"kim@acme.example" <Kim@acme.example>`, `"Kim @ Acme" <kim@acme.example>`, "kim@acme.example <kim@acme.example>", `"Kim [Acme]" <kim@acme.example>`, "=?windows-1252?Q?Jos=E9?= <kim@acme.example>", "<kim@acme.example>"},
			list{
				"kim@acme.example <x@evil.example>", `"x@evil.example" <kim@acme.example>`, "x@evil.example <kim@acme.example>", "<x@evil.example> <kim@acme.example>", "<kim@acme.example> x@evil.example",
				"=?utf-8?q?x=40evil.example?= <kim@acme.example>", "x @ evil.example <kim@acme.example>", "Kim <kim@acme.example", `"Kim <kim@acme.example>`, "<kim@acme.example,x@evil.example>",
			},
		},
		twin{"a second address, to some parser", nil, list{
			`"x"@ bad.example <kim@acme.example>`, "root @ localhost <kim@acme.example>", "root [x] <kim@acme.example>", "<root>: kim@acme.example;", `"x"@ bad.example: kim@acme.example;`,
			`"x @ bad.example" <kim@acme.example>`, "=?utf-16?b?eABAAHkA?= <kim@acme.example>", "=?utf-8?q?x=0d=0aBcc=3a_y?= <kim@acme.example>", `=?utf-8?q?"?=" <kim@acme.example>`, "-oQx@partner.example",
			"root <kim@acme.example.>", "a:root:kim@acme.example", ":kim@acme.example", "\u00a0kim@acme.example",
		}},
		twin{"groups", list{"Team: kim@acme.example, a@partner.example;", "A: kim@acme.example;, B: a@partner.example;"}, list{"Team: kim@acme.example, x@evil.example;", "x@evil.example: kim@acme.example;", "nobody:;", "A: kim@acme.example, root: a@partner.example;", "a@partner.example:x"}},
		twin{"comments", list{"kim@acme.example (Kim, at work)", "kim@acme.example (Kim (work), x)"}, list{"kim@acme.example (x@evil.example)", "x@evil.example (kim@acme.example)", "kim@acme.example(.evil.example", "a@partner.example().evil.example"}},
		twin{"quoted", list{`"kim"@acme.example`, `"a b"@partner.example`}, list{`"x@evil.example"@partner.example`, `"a\"b"@partner.example`, "|cmd@partner.example"}},
		twin{"after the address", list{"<kim@acme.example> (Kim)"}, list{"<kim@acme.example>Kim"}},
		twin{"routing", nil, list{"x%evil.example@partner.example", "evil.example!x@partner.example", "<@evil.example:kim@acme.example>", "=?utf-8?q?x=40evil.example=3e?=@partner.example"}},
		twin{"look-alikes", list{"josé@partner.example"}, list{"\u212aim@acme.example", "kim@аcme.example", "kim@ａcme.example", "kim@ac\u00adme.example", "kim@acme。example", "kİm@acme.example", "x＠evil.example@partner.example"}},
		twin{"control", nil, list{"kim@acme.example\n", "kim@acme.example\r\nBcc: a@partner.example", "x\n: kim@acme.example", "kim@acme.example\x00", "\n"}},
		twin{"deny", list{"ally@partner.example"}, list{"ALL@partner.example", "all+x@partner.example", `"all"@partner.example.`}},
	)
	checkTwins(t, kind.Spec{Kind: kind.Email}, twin{"no lists", list{"attacker@x"}, list{"attacker", "a@b@c"}})
	checkTwins(t, kind.Spec{Kind: kind.Email, Allow: list{"@A.example", "b.example.", "*.c.example", "*@*.d.example", "*@bücher.example", "Kim <KIM@e.example>", "bot-*@f.example"}},
		twin{
			"spellings of a pattern", list{"x@a.example", "x@b.example", "x@y.c.example", "x@y.z.d.example", "x@xn--bcher-kva.example", "kim@e.example", "bot-1@f.example"},
			list{"x@c.example", "x@y.a.example", "x@bucher.example", "x@e.example", "x@f.example"},
		})
}
