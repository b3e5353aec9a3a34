//go:build differential

package kind_test

import (
	"net/mail"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind"
)

// Whatever passes must reach only the allowed addresses, as Python's and Go's mail libraries read it.
func TestAddressesAgainstMailLibraries(t *testing.T) {
	name := list{
		"", "", "", "", " ", " ", "Kim", "x", "bad.example", `"`, `"`, `"x"`, `"a, b"`, "@", " @ ", "(", ")", "(a)", "<", ">", "<x>", "[", "]", "[x]", `\`, `\"`,
		":", ";", ",", ".", "'", "é", "\u00a0", "=?utf-8?q?", "?=", "=40", "=2c", "=?utf-8?q?a=2cb?=", "=?utf-8?q?=22?=", "=?cp1252?q?x=40y?=", "kim@acme.example",
	}
	address := list{
		"<kim@acme.example>", "<kim@acme.example>", " <KIM@acme.example>", "kim@acme.example", `<"kim"@acme.example>`,
		"< kim@acme.example >", "<kim@acme.example.>", "<.a@team.example>", "<a.@team.example>", "<a..b@team.example>", `<"a b"@team.example>`, "<é@team.example>", " kim@acme.example,lee@acme.example",
	}
	values := passingValues(t, kind.Spec{Kind: kind.Email, Allow: list{"kim@acme.example", "lee@acme.example", "*@team.example"}}, 8000, name, name, name, name, address, name, name)
	delivered := 0
	for i, recipients := range readInPython(t, "recipients.py", values) {
		parsed, _ := mail.ParseAddressList(values[i]) // what it refuses reaches nobody
		for _, a := range parsed {
			recipients = append(recipients, a.Address)
		}
		for _, to := range recipients {
			delivered++
			plain := strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(to, `"`, "")), ".")
			local, domain, _ := strings.Cut(plain, "@")
			named := domain == "acme.example" && (local == "kim" || local == "lee")
			if !named && domain != "team.example" {
				t.Errorf("%q passed, and reaches %q", values[i], to)
			}
		}
	}
	if delivered < len(values) {
		t.Errorf("%d values gave only %d recipients", len(values), delivered)
	}
}
