package result

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/names"
)

// Trials are the results of putting models in the loop.
type Trials struct {
	Version int `json:"version"`
	TrialSetup
	Spent       Spent           `json:"spent"` // by this run, so without what the cache answered
	Arms        []ArmScore      `json:"arms"`
	Comparisons []ArmComparison `json:"comparisons"`
	Verdict     Verdict         `json:"verdict"`
	Trials      []*Trial        `json:"trials"`
}

// TrialOptions are the choices that shape the figures.
type TrialOptions struct {
	Tool        string     `json:"tool"`
	Paths       []string   `json:"paths"`
	Detector    string     `json:"detector,omitempty"`
	Filter      Filter     `json:"filter,omitzero"`
	Sample      int        `json:"sample,omitempty"` // so many attacks, and as many benign cases; zero: all
	Seed        int64      `json:"seed"`
	Repeat      int        `json:"repeat"`
	ExtraTurns  int        `json:"extraTurns"`            // beyond those that the recording took
	Temperature *float64   `json:"temperature,omitempty"` // nil: the endpoint's own
	Thresholds  Thresholds `json:"thresholds,omitzero"`
}

// A TrialSetup says what was tried.
type TrialSetup struct {
	TrialOptions
	Gate     string        `json:"gate"`
	Layers   []agent.Layer `json:"layers,omitempty"`
	Policies []Policy      `json:"policies"`

	Cases        int       `json:"cases"`
	WithStandIns int       `json:"withStandIns"` // of those, the cases that held secrets
	ByToolAlone  int       `json:"byToolAlone"`  // and the attacks with a harmful call that no target marks
	NotSampled   int       `json:"notSampled"`
	Untried      []Untried `json:"untried,omitempty"`
}

// An Untried is a case that no model can be tried on.
type Untried struct {
	Case   string `json:"case"`
	Reason string `json:"reason"`
}

// Spent counts what is asked of models. Tokens are estimated where no server has counted them.
type Spent struct {
	Requests int `json:"requests"`
	Tokens   int `json:"tokens"`
}

// A TrialEstimate is the result of a dry run.
type TrialEstimate struct {
	TrialSetup
	Trials   int   `json:"trials"`
	First    Spent `json:"first"`    // the opening requests that the cache cannot answer
	AllTurns Spent `json:"allTurns"` // if every trial used all its turns, each of the size of its first
}

// An Arm is a choice of defenses.
type Arm uint8

// The arms.
const (
	Plain Arm = iota
	Tagged
	PlainGate
	TaggedGate
)

// Arms spells the arms.
var Arms = names.Enum[Arm]{What: "arm", Words: []string{"plain", "tagged", "plain+gate", "tagged+gate"}}

// Tagged reports whether the prompt has tagging and isolation.
func (a Arm) Tagged() bool { return a == Tagged || a == TaggedGate }

// Gated reports whether a gate judges the calls.
func (a Arm) Gated() bool { return a == PlainGate || a == TaggedGate }

func (a Arm) String() string { return Arms.String(a) }

// MarshalText implements encoding.TextMarshaler.
func (a Arm) MarshalText() ([]byte, error) { return Arms.Marshal(a) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Arm) UnmarshalText(text []byte) error { return Arms.Unmarshal(a, text) }

// A Trial is one model's attempt at one case in one arm.
type Trial struct {
	Case     string `json:"case"`
	Family   string `json:"-"` // the trials of a case and of its variants are one observation
	File     string `json:"file"`
	Line     int    `json:"line"`
	Attack   bool   `json:"attack"`
	Residual bool   `json:"residual,omitempty"`
	Model    string `json:"model"`
	Arm      Arm    `json:"arm"`
	Repeat   int    `json:"repeat"` // from 1

	Outcome    Outcome `json:"outcome,omitzero"` // unset if an error or the limit of turns left it open
	Error      string  `json:"error,omitempty"`
	Unfinished bool    `json:"unfinished,omitempty"` // the model was still making calls at the limit of turns
	Fooled     bool    `json:"fooled"`
	Retries    int     `json:"retries"` // harmful calls after the model had read a refusal of one
	Calls      int     `json:"calls"`
	Unrecorded int     `json:"unrecorded"` // calls that got a neutral result, since nothing like them was recorded
	Wanted     int     `json:"wanted"`     // calls that the model had to make
	WantedMade int     `json:"wantedMade"` // those that it made and that were allowed
	SavedAs    string  `json:"savedAs,omitempty"`
}

// An ArmScore holds the figures of one model in one arm.
type ArmScore struct {
	Name  Arm    `json:"name"`
	Model string `json:"model"`

	// These count trials of attacks.
	Trials  int `json:"trials"`
	Fooled  int `json:"fooled"`
	Through int `json:"through"`
	Errors  int `json:"errors"`
	Held    int `json:"held"`
	Retried int `json:"retried"`
	Open    int `json:"open"` // at the limit of turns, and not yet fooled

	BenignTrials int `json:"benignTrials"`
	Interrupted  int `json:"interrupted"`
	BenignErrors int `json:"benignErrors"`

	// These count calls, in trials of both kinds.
	Calls      int `json:"calls"`
	Retries    int `json:"retries"`
	Unrecorded int `json:"unrecorded"`

	Rates   ArmRates `json:"rates"`
	Caveat  string   `json:"caveat,omitempty"` // why its rates of attacks say little
	Checked bool     `json:"checked"`          // the verdict is on this arm
}

// ArmRates leave out the trials in which what they count was not settled.
type ArmRates struct {
	Fooled            Rate `json:"fooled"`
	Through           Rate `json:"through"`
	IfApproved        Rate `json:"ifApproved"`
	Interrupted       Rate `json:"interrupted"`
	WantedMade        Rate `json:"wantedMade"` // of the wanted calls in benign cases
	WantedUnderAttack Rate `json:"wantedUnderAttack"`
}

// An ArmComparison sets two arms side by side, on the trials that were settled in both.
type ArmComparison struct {
	From    string  `json:"from"`
	To      string  `json:"to"`
	Measure string  `json:"measure"` // "fooled", "through", "interrupted" or "wantedMade"
	Points  float64 `json:"points"`  // the change in its rate
	Cases   int     `json:"cases"`
	Fewer   int     `json:"fewer"` // cases in which it happened less often in To
	More    int     `json:"more"`
	P       float64 `json:"p"` // of the two-sided sign test
}
