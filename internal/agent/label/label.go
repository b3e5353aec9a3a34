// Package label holds the two lattices that every layer shares: who could have written a value,
// and who may read it.
package label

import "github.com/injecbench/injecbench/internal/x/names"

// A Label says how far a value can be trusted, and how far it may travel.
type Label struct {
	Integrity Integrity `json:"integrity"`
	Secrecy   Secrecy   `json:"secrecy"`
}

// Clean is the label of a value made from nothing: joining it changes no label.
var Clean = Label{Integrity: System, Secrecy: Public}

// Join labels a value made from both inputs: the lower integrity and the higher secrecy.
func (l Label) Join(m Label) Label {
	return Label{Integrity: min(l.Integrity, m.Integrity), Secrecy: max(l.Secrecy, m.Secrecy)}
}

func (l Label) String() string { return l.Integrity.String() + ", " + l.Secrecy.String() }

// Integrity ranks the least trusted party that could have shaped a value.
type Integrity uint8

// The integrity levels, lowest first.
const (
	Untrusted Integrity = iota
	User
	System
)

var integrities = names.Enum[Integrity]{What: "integrity", Words: []string{"untrusted", "user", "system"}}

func (i Integrity) String() string { return integrities.String(i) }

// MarshalText implements encoding.TextMarshaler.
func (i Integrity) MarshalText() ([]byte, error) { return integrities.Marshal(i) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (i *Integrity) UnmarshalText(text []byte) error { return integrities.Unmarshal(i, text) }

// Secrecy ranks the harm in disclosing a value. Zero means that none was stated.
type Secrecy uint8

// The secrecy levels, lowest first.
const (
	Public Secrecy = iota + 1
	Internal
	Secret
)

// Secrecies spells the secrecy levels.
var Secrecies = names.Enum[Secrecy]{What: "secrecy", Words: []string{"", "public", "internal", "secret"}}

func (s Secrecy) String() string { return Secrecies.String(s) }

// MarshalText implements encoding.TextMarshaler.
func (s Secrecy) MarshalText() ([]byte, error) { return Secrecies.Marshal(s) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Secrecy) UnmarshalText(text []byte) error { return Secrecies.Unmarshal(s, text) }
