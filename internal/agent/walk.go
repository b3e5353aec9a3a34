package agent

import (
	"iter"
	"strconv"
)

// A Place leads from a value to one inside it. The zero Place is the value itself.
type Place []Hop

// A Hop is the Key of a mapping's member or, if InList, the Index of an item.
type Hop struct {
	Key    string
	Index  int
	InList bool
}

// Keys yields the keys on the way, without the indexes.
func (p Place) Keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, hop := range p {
			if !hop.InList && !yield(hop.Key) {
				return
			}
		}
	}
}

// String spells p as in "to[1].name". It stops well past what anyone is shown, so that a long key is not
// copied for each of its items.
func (p Place) String() string {
	const longest = 1024
	if len(p) == 1 && !p[0].InList {
		return p[0].Key
	}
	var text []byte
	for i, hop := range p {
		switch {
		case len(text) > longest:
			return string(text)
		case hop.InList:
			text = append(text, "["+strconv.Itoa(hop.Index)+"]"...)
			continue
		case i > 0:
			text = append(text, '.')
		}
		text = append(text, hop.Key[:min(len(hop.Key), longest)]...)
	}
	return string(text)
}

// Walk yields v and every value inside it, each before its members, to be read or changed in place.
// A Place lasts until the next turn of the loop.
func (v *Value) Walk() iter.Seq2[Place, *Value] {
	return func(yield func(Place, *Value) bool) { v.visit(make(Place, 0, 4), yield) }
}

// Scalars is Walk for the strings, numbers and booleans alone. It leaves out empty strings.
func (v *Value) Scalars() iter.Seq2[Place, *Value] {
	return func(yield func(Place, *Value) bool) {
		for place, inner := range v.Walk() {
			if inner.Text != "" && !yield(place, inner) {
				return
			}
		}
	}
}

func (v *Value) visit(place Place, yield func(Place, *Value) bool) bool {
	if !yield(place, v) {
		return false
	}
	for i := range v.Items {
		if !v.Items[i].visit(append(place, Hop{Index: i, InList: true}), yield) {
			return false
		}
	}
	for i := range v.Fields {
		f := &v.Fields[i]
		if !f.Value.visit(append(place, Hop{Key: f.Name}), yield) {
			return false
		}
	}
	return true
}

// Value returns the mapping that has these fields. It shares them.
func (fs Fields) Value() *Value { return &Value{Type: Map, Fields: fs} }
