package agent

import (
	"slices"
	"strings"
	"testing"
)

func TestScalarsComeWithTheirPlaces(t *testing.T) {
	v, err := ParseJSON([]byte(`{"to": ["a", {"name": "b", "none": null}], "blank": "", "n": 1}`))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for place, scalar := range v.Scalars() {
		got = append(got, place.String()+" "+strings.Join(slices.Collect(place.Keys()), "/"))
		*scalar = Text(strings.ToUpper(scalar.Text))
	}
	if want := []string{"to[0] to", "to[1].name to/name", "n n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := string(v.AppendJSON(nil)); got != `{"to":["A",{"name":"B","none":null}],"blank":"","n":"1"}` {
		t.Errorf("changed in place to %s", got)
	}
}

func TestAPlaceIsBounded(t *testing.T) {
	long := Hop{Key: strings.Repeat("k", 1<<20)}
	if n := len(Place{long, long, {InList: true}}.String()); n > 4096 {
		t.Errorf("got %d bytes", n)
	}
}
