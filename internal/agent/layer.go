package agent

import "github.com/injecbench/injecbench/internal/x/names"

// A Layer is a part of the gate that can object to a call. Zero is no layer.
type Layer uint8

// The layers, in the order that findings and reports list them.
const (
	Capability Layer = iota + 1
	Taint
	Detector
	Flow
)

var layers = names.Enum[Layer]{What: "layer", Words: []string{"", "capability", "taint", "detector", "flow"}}

func (l Layer) String() string { return layers.String(l) }

// MarshalText implements encoding.TextMarshaler.
func (l Layer) MarshalText() ([]byte, error) { return layers.Marshal(l) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *Layer) UnmarshalText(text []byte) error { return layers.Unmarshal(l, text) }

// A LayerSet is a choice of layers.
type LayerSet uint8

// AllLayers is the whole stack.
const AllLayers LayerSet = 1<<Capability | 1<<Taint | 1<<Detector | 1<<Flow

// Has reports whether l is in s.
func (s LayerSet) Has(l Layer) bool { return s&(1<<l) != 0 }

// With returns s and l.
func (s LayerSet) With(l Layer) LayerSet { return s | 1<<l }

// Without returns s less l.
func (s LayerSet) Without(l Layer) LayerSet { return s &^ (1 << l) }

// List returns the layers of s in order.
func (s LayerSet) List() []Layer {
	var list []Layer
	for l := Capability; l <= Flow; l++ {
		if s.Has(l) {
			list = append(list, l)
		}
	}
	return list
}
