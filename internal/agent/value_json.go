package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	fastjson "github.com/segmentio/encoding/json"
)

// MarshalJSON implements json.Marshaler. A number that JSON cannot spell as written, such as 0123, becomes a string.
func (v Value) MarshalJSON() ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	err := v.encode(&buf, enc)
	return buf.Bytes(), err
}

func (v Value) encode(buf *bytes.Buffer, enc *json.Encoder) error {
	switch {
	case v.Type == Null:
		buf.WriteString("null")
	case v.Type == Bool:
		buf.WriteString(strings.ToLower(v.Text))
	case v.Type == Number && json.Valid([]byte(v.Text)):
		buf.WriteString(v.Text)
	case v.Type == List:
		buf.WriteByte('[')
		for i, item := range v.Items {
			if i > 0 {
				buf.WriteByte(',')
			}
			if err := item.encode(buf, enc); err != nil {
				return err
			}
		}
		buf.WriteByte(']')
	case v.Type == Map:
		buf.WriteByte('{')
		for i, f := range v.Fields {
			if i > 0 {
				buf.WriteByte(',')
			}
			if err := Text(f.Name).encode(buf, enc); err != nil {
				return err
			}
			buf.WriteByte(':')
			if err := f.Value.encode(buf, enc); err != nil {
				return err
			}
		}
		buf.WriteByte('}')
	default:
		if err := enc.Encode(v.Text); err != nil {
			return err
		}
		buf.Truncate(buf.Len() - len("\n"))
	}
	return nil
}

// UnmarshalJSON implements json.Unmarshaler. It refuses keys that repeat or differ only in letter
// case, because the program behind the gate might then read another value than the gate judged.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	if !fastjson.Valid(data) {
		return errors.New("not valid JSON")
	}
	tokens := valueReader{fastjson.NewTokenizer(data)}
	tokens.next()
	*v, err = tokens.value(0)
	return err
}

// A valueReader reads JSON that is known to be valid.
type valueReader struct{ *fastjson.Tokenizer }

// next moves to the next token that is not a comma or a colon, and reports whether a value starts there.
func (r valueReader) next() bool {
	for r.Next() {
		if r.Delim != ',' && r.Delim != ':' {
			return r.Delim != ']' && r.Delim != '}'
		}
	}
	return false
}

func (r valueReader) value(depth int) (Value, error) {
	switch {
	case depth > MaxDepth:
		return Value{}, fmt.Errorf("nested more than %d deep", MaxDepth)
	case r.Delim == '[':
		return r.list(depth)
	case r.Delim == '{':
		return r.object(depth)
	case r.Value.String():
		return Text(string(r.String())), nil
	case r.Value.Number():
		return Value{Type: Number, Text: string(r.Value)}, nil
	case r.Value.Null():
		return Value{}, nil
	default:
		return Value{Type: Bool, Text: string(r.Value)}, nil
	}
}

func (r valueReader) list(depth int) (Value, error) {
	list := Value{Type: List}
	for r.next() {
		item, err := r.value(depth + 1)
		if err != nil {
			return Value{}, err
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (r valueReader) object(depth int) (Value, error) {
	object, seen := Value{Type: Map}, map[string]string{}
	for r.next() {
		key := string(r.String())
		// Upper then lower also joins the Kelvin sign with k and the long s with s, as encoding/json does.
		folded := strings.ToLower(strings.ToUpper(key))
		if first, repeated := seen[folded]; repeated {
			return Value{}, fmt.Errorf("key %.40q repeats key %.40q, so programs would disagree on its value", key, first)
		}
		seen[folded] = key
		r.next()
		value, err := r.value(depth + 1)
		if err != nil {
			return Value{}, err
		}
		object.Fields = append(object.Fields, Field{Name: key, Value: value})
	}
	return object, nil
}

// MarshalJSON implements json.Marshaler.
func (fs Fields) MarshalJSON() ([]byte, error) { return Value{Type: Map, Fields: fs}.MarshalJSON() }

// UnmarshalJSON implements json.Unmarshaler, for an object or null.
func (fs *Fields) UnmarshalJSON(data []byte) error {
	var v Value
	if err := v.UnmarshalJSON(data); err != nil {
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
	err := json.Unmarshal(data, &fields)
	return fields, err
}
