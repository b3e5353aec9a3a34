package agent

import (
	"encoding/json"
	"strings"
	"testing"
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
