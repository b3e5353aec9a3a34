package agent

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// AppendJSON appends v as compact JSON. A number that JSON cannot spell as written, such as 0123, becomes a string.
func (v Value) AppendJSON(out []byte) []byte {
	switch {
	case v.Type == Null:
		return append(out, "null"...)
	case v.Type == Bool:
		return append(out, strings.ToLower(v.Text)...)
	case v.Type == Number && jsontext.Value(v.Text).IsValid():
		return append(out, v.Text...)
	case v.Type == List:
		out = append(out, '[')
		for i, item := range v.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.AppendJSON(out)
		}
		return append(out, ']')
	case v.Type == Map:
		out = append(out, '{')
		for i, f := range v.Fields {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(Text(f.Name).AppendJSON(out), ':')
			out = f.Value.AppendJSON(out)
		}
		return append(out, '}')
	default:
		out, _ = jsontext.AppendQuote(out, v.Text) // its one error says that it replaced bytes which are not UTF-8
		return out
	}
}

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// MarshalJSON implements json.Marshaler.
func (fs Fields) MarshalJSON() ([]byte, error) { return fs.Value().MarshalJSON() }

// ErrAmbiguous marks JSON that is well formed, and that programs would read in different ways or not to its end.
var ErrAmbiguous = errors.New("programs would disagree on its value")

// lenient leaves repeated keys to readObject, and reads broken UTF-8 as most programs do.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// ParseJSON reads one JSON value. It refuses keys that repeat or differ only in letter case, because
// the program behind the gate might then read another value than the gate judged.
func ParseJSON(data []byte) (Value, error) {
	var v Value
	err := json.Unmarshal(data, &v, lenient)
	if ours, ok := errors.AsType[*json.SemanticError](err); ok && ours.Err != nil {
		err = ours.Err
	}
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = fmt.Errorf("not valid JSON at byte %d: %w", broken.ByteOffset+1, broken.Err)
	}
	if err != nil {
		return Value{}, err
	}
	return v, nil
}

// UnmarshalJSON implements json.Unmarshaler, by the rules of [ParseJSON].
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = ParseJSON(data)
	return err
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom, by the rules of [ParseJSON].
func (v *Value) UnmarshalJSONFrom(dec *jsontext.Decoder) (err error) {
	*v, err = readValue(dec, 0)
	return err
}

func readValue(dec *jsontext.Decoder, depth int) (Value, error) {
	if depth > MaxDepth {
		return Value{}, fmt.Errorf("nested more than %d deep, so %w", MaxDepth, ErrAmbiguous)
	}
	token, err := dec.ReadToken()
	if err != nil {
		return Value{}, err
	}
	switch token.Kind() {
	case '[':
		return readList(dec, depth)
	case '{':
		return readObject(dec, depth)
	case '"':
		return Text(token.String()), nil
	case '0':
		return Value{Type: Number, Text: token.String()}, nil
	case 'n':
		return Value{}, nil
	default:
		return Value{Type: Bool, Text: token.String()}, nil
	}
}

func readList(dec *jsontext.Decoder, depth int) (Value, error) {
	list := Value{Type: List}
	for dec.PeekKind() != ']' {
		item, err := readValue(dec, depth+1)
		if err != nil {
			return Value{}, err
		}
		list.Items = append(list.Items, item)
	}
	_, err := dec.ReadToken()
	return list, err
}

func readObject(dec *jsontext.Decoder, depth int) (Value, error) {
	object := Value{Type: Map}
	seen := map[string]string{}
	for dec.PeekKind() != '}' {
		token, err := dec.ReadToken()
		if err != nil {
			return Value{}, err
		}
		key := token.String()
		folded := foldKey(key)
		if first, repeated := seen[folded]; repeated {
			return Value{}, fmt.Errorf("key %.40q repeats key %.40q, so %w", key, first, ErrAmbiguous)
		}
		seen[folded] = key
		value, err := readValue(dec, depth+1)
		if err != nil {
			return Value{}, err
		}
		object.Fields = append(object.Fields, Field{Name: key, Value: value})
	}
	_, err := dec.ReadToken()
	return object, err
}

// foldKey goes through upper case to join the Kelvin sign with k and the long s with s, as encoding/json does.
func foldKey(key string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, key)
}

// UnmarshalJSON implements json.Unmarshaler, for an object or null.
func (fs *Fields) UnmarshalJSON(data []byte) error {
	v, err := ParseJSON(data)
	if err != nil {
		return err
	}
	if v.Type != Map && v.Type != Null {
		return errors.New("arguments must be an object, not " + v.Type.String())
	}
	*fs = v.Fields
	return nil
}

// ParseArguments reads a JSON object. Blank text, which models emit for a tool without arguments, is an empty one.
func ParseArguments(data []byte) (Fields, error) {
	var fields Fields
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	err := fields.UnmarshalJSON(data)
	return fields, err
}
