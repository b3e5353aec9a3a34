package hook

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

// A layout is how a file breaks and indents its lines.
type layout struct{ newline, indent string }

func layoutOf(root *hujson.Object) layout {
	if len(root.Members) == 0 {
		return layout{"\n", "  "}
	}
	space := string(root.Members[0].Name.BeforeExtra)
	indent := space[len(strings.TrimRight(space, " \t")):]
	if strings.Contains(space, "\r\n") {
		return layout{"\r\n", indent}
	}
	return layout{"\n", indent}
}

// at starts a line at this depth.
func (l layout) at(depth int) hujson.Extra {
	return hujson.Extra(l.newline + strings.Repeat(l.indent, depth))
}

func nameOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

func find(v hujson.Value, pointer string) hujson.ValueTrimmed {
	if found := v.Find(pointer); found != nil {
		return found.Value
	}
	return nil
}

// member returns the value under a name, which it adds as empty if there is none. Of a name that repeats, the hosts take the last.
func member[T hujson.ValueTrimmed](o *hujson.Object, name string, empty T, l layout, depth int) (T, error) {
	for _, m := range slices.Backward(o.Members) {
		if nameOf(m) != name {
			continue
		}
		value, ok := m.Value.Value.(T)
		if !ok {
			return empty, fmt.Errorf("its %q has the wrong type", name)
		}
		return value, nil
	}
	if len(o.Members) == 0 && len(o.AfterExtra) == 0 {
		o.AfterExtra = l.at(depth - 1)
	}
	o.Members = append(o.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: l.at(depth), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: empty},
	})
	return empty, nil
}

// removeMembers reports whether it emptied o.
func removeMembers(o *hujson.Object, remove func(hujson.ObjectMember) bool) bool {
	had := len(o.Members)
	o.Members = slices.DeleteFunc(o.Members, remove)
	if len(o.Members) == had {
		return false
	}
	if len(o.Members) > 0 {
		o.Members[len(o.Members)-1].Value.AfterExtra = nil // it would be written as a trailing comma
		return false
	}
	o.AfterExtra = bytes.TrimSpace(o.AfterExtra)
	return true
}

// removeElements reports whether it emptied a.
func removeElements(a *hujson.Array, remove func(hujson.Value) bool) bool {
	had := len(a.Elements)
	a.Elements = slices.DeleteFunc(a.Elements, remove)
	if len(a.Elements) > 0 && len(a.Elements) < had {
		a.Elements[len(a.Elements)-1].AfterExtra = nil
	}
	return had > 0 && len(a.Elements) == 0
}

func sameJSON(v hujson.Value, text []byte) bool {
	a, b := jsontext.Value(v.Pack()), jsontext.Value(slices.Clone(text))
	return a.Canonicalize() == nil && b.Canonicalize() == nil && bytes.Equal(a, b)
}
