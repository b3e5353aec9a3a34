package policy

import (
	"maps"
	"slices"
)

// Rules lists the places of the parts that a case can exercise: each tool by name, followed by its intent list and
// its arguments. A finding about one of them has that place as its Rule, perhaps followed by a dot and more.
func (p *Policy) Rules() []string {
	var places []string
	for _, name := range slices.Sorted(maps.Keys(p.Tools)) {
		t := p.Tools[name]
		places = append(places, t.Place)
		if t.Intent != nil {
			places = append(places, t.Place+".intent")
		}
		for _, a := range t.Arguments {
			places = append(places, a.Place)
		}
	}
	return places
}
