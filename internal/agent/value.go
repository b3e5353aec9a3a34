package agent

import (
	"unicode"
)

// A Value is an argument of a call: any JSON value, with its order and spelling kept.
type Value struct {
	Type   Type
	Text   string  // of a String, Number or Bool, as written: 0123 stays "0123"
	Items  []Value // of a List
	Fields Fields  // of a Map
}

// A Type is the JSON type of a Value.
type Type uint8

// The types.
const (
	Null Type = iota
	String
	Number
	Bool
	List
	Map
)

func (t Type) String() string {
	return [...]string{"null", "text", "a number", "a boolean", "a list", "a mapping"}[t]
}

// Text returns s as a Value.
func Text(s string) Value { return Value{Type: String, Text: s} }

// A Field is a named Value.
type Field struct {
	Name  string
	Value Value
}

// IsFieldName reports whether the key of a mapping reads as the name of a field, such as "address_2".
// Any other key, such as an address or an id, is a value in its own right.
func IsFieldName(key string) bool {
	digits := 0
	for _, r := range key {
		if unicode.IsDigit(r) {
			digits++
		} else if !unicode.IsLetter(r) && r != '_' && r != '-' && r != ' ' {
			return false
		}
	}
	return digits <= 2 && digits < len(key) && len(key) <= 40
}

// Fields are the arguments of a call, or the members of a Map, in the order written.
type Fields []Field

// Get returns the field with exactly this name.
func (fs Fields) Get(name string) (Value, bool) {
	for _, f := range fs {
		if f.Name == name {
			return f.Value, true
		}
	}
	return Value{}, false
}
