package agent

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/x/seeded"
)

func TestArgumentsKeepOrderAndSpelling(t *testing.T) {
	const text = `{"z":9007199254740993,"a":[1.50,null,true,"<b>"],"m":{"k":"é"}}`
	var fields Fields
	if err := json.Unmarshal([]byte(text), &fields); err != nil {
		t.Fatal(err)
	}
	if got, err := fields.MarshalJSON(); err != nil || string(got) != text {
		t.Errorf("got %s, %v; want %s", got, err, text)
	}
	if got, _ := (Value{Type: Number, Text: "0123"}).MarshalJSON(); string(got) != `"0123"` {
		t.Errorf("0123 became %s", got)
	}
}

func TestAmbiguousArgumentsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"to":"a","to":"b"}`:              "repeats",
		`{"to":"a","TO":"b"}`:              "repeats",
		`{"x":{"task":"a","ta\u017fk":1}}`: "repeats",
		`["to"]`:                           "must be an object",
		`{"x":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}`: "nested",
	} {
		var fields Fields
		if err := json.Unmarshal([]byte(text), &fields); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want an error with %q", text, err, want)
		}
	}
}

// The program behind the gate most likely reads JSON as the standard library does.
func FuzzValuesReadAsInTheStandardLibrary(f *testing.F) {
	seeded.Add(f, `{"a": [1.50, null, true, {}, [], [[]]], "b": {"c": "\ud83d\ude00 \ud800 \u00e9\n\/ é"}, "d": -0e+1}`)
	seeded.Add(f, "\"caf\xe9\"")
	standard := func(text []byte) (v any, err error) {
		dec := json.NewDecoder(bytes.NewReader(text))
		dec.UseNumber()
		err = dec.Decode(&v)
		return v, err
	}
	f.Fuzz(func(t *testing.T, text string) {
		var v Value
		if json.Unmarshal([]byte(text), &v) != nil {
			return
		}
		written, _ := v.MarshalJSON()
		want, _ := standard([]byte(text))
		if got, err := standard(written); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("read %q as %s", text, written)
		}
	})
}
