package kind

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// deepestJSON bounds lists within lists, and JSON text within JSON text.
const deepestJSON = 16

// deniedInJSON holds the values of a list or mapping that is sent as JSON text, which servers decode, against the deny list.
// It reads as leniently as they may, and refuses what one of them could read further.
func (c *Constraint) deniedInJSON(text string, depth int) *Violation {
	const unreadable refusal = "is JSON text that cannot be checked against the deny list"
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "{") {
		return nil
	}
	d := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		token, err := d.ReadToken()
		if err != nil {
			rest := strings.TrimLeft(text[d.InputOffset():], " \t\r\n,:-")
			if strings.HasPrefix(rest, "NaN") || strings.HasPrefix(rest, "Infinity") { // Python's reader takes these
				return unreadable.by("deny", text)
			}
			return nil
		}
		switch container, length := d.StackIndex(d.StackDepth()); {
		case d.StackDepth() == 0:
			return nil
		case depth+d.StackDepth() > deepestJSON:
			return unreadable.by("deny", text)
		case strings.ContainsRune("[]{}n", rune(token.Kind())), container == '{' && length%2 == 1: // no value, or a name
			continue
		}
		value := token.String()
		if bad := c.rules.check(value); bad != nil && bad.Names() {
			return bad
		}
		if bad := c.deniedInJSON(value, depth+d.StackDepth()); bad != nil {
			return bad
		}
	}
}
