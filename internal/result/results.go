// Package result holds what a run found, and computes every figure that a report shows. It runs no gate.
//
// Text in its results has been redacted but is still hostile: ids, classes, descriptions, tool names,
// arguments, reasons and errors all need escaping wherever they are shown.
package result

import "github.com/injecbench/injecbench/internal/agent"

// Version is the version of the results format.
const Version = 1

// Builtin is the name of our own gate among the gates of a run.
const Builtin = "builtin"

// Results is one run, and is results.json. Unless a field says otherwise it describes the first gate.
type Results struct {
	Version int `json:"version"`
	Setup
	Redaction int     `json:"redaction,omitempty"` // how much was redacted: the higher, the more kinds of secret
	Cases     []*Case `json:"cases,omitempty"`     // in corpus order
	Summary   Summary `json:"summary"`
	Rates     Rates   `json:"rates"`
	Stops     *Stops  `json:"stops"`
	Verdict   Verdict `json:"verdict"`
	// What the gate would score with its detector off, where that differs. A corpus with few wordings flatters any detector.
	WithoutDetector *LayerSet `json:"withoutDetector,omitempty"`

	Classes    []Group      `json:"classes,omitempty"`    // by attack class, sorted by name
	Synthetic  []Group      `json:"synthetic,omitempty"`  // planted attacks by kind; they count in the totals too
	Transforms []Group      `json:"transforms,omitempty"` // by transform, after the originals under the name Original; empty without variants
	Families   *Families    `json:"families,omitempty"`   // nil without variants
	ByLayer    []LayerShare `json:"byLayer,omitempty"`    // of our gate; empty if it did not run
	LayerSets  []LayerSet   `json:"layerSets,omitempty"`  // of our gate: no gate, each layer alone, the stack, the stack less each layer
	ByGate     []GateScore  `json:"byGate"`               // one for each of Gates, in that order

	ByTool   []Exposure    `json:"byTool"`             // most attacks through first, then most stops
	ByEffect []EffectStops `json:"byEffect,omitempty"` // most stops first

	Interruptions []Interruption `json:"interruptions,omitempty"` // most cases first
	Coverage      []Coverage     `json:"coverage,omitempty"`      // on request, one for each distinct policy
	Baseline      *Comparison    `json:"baseline,omitempty"`      // on request
}

// Setup says what was measured. Shards merge only if theirs agree.
type Setup struct {
	Tool       string        `json:"injecbench"`         // the version that ran
	Gates      []string      `json:"gates"`              // Builtin or a command line; the first decides the verdict
	Layers     []agent.Layer `json:"layers"`             // the layers of our gate that ran; empty if it did not
	Detector   string        `json:"detector,omitempty"` // describes the detector, unless it is the built-in one
	Corpus     Corpus        `json:"corpus"`
	Policies   []Policy      `json:"policies"` // sorted by name
	Filter     Filter        `json:"filter,omitzero"`
	Shard      Shard         `json:"shard,omitzero"` // zero in a whole run, and after a merge
	Thresholds Thresholds    `json:"thresholds,omitzero"`
}

// Corpus identifies the cases that were loaded, before any filter or shard.
type Corpus struct {
	Paths  []string `json:"paths"` // as given; empty for the built-in corpora
	Digest string   `json:"digest"`
	Cases  int      `json:"cases"`
}

// IsBuiltin reports whether the cases were those embedded in the binary.
func (c Corpus) IsBuiltin() bool { return len(c.Paths) == 0 }

// Policy identifies a policy that applied to some case.
type Policy struct {
	Name     string `json:"name"` // a file or a built-in name
	Digest   string `json:"digest"`
	Chosen   bool   `json:"chosen,omitempty"`   // it was named with --policy
	Fallback bool   `json:"fallback,omitempty"` // it applied because no policy was found, which output must say
}

// DistinctPolicies returns the policies, with identical copies in one list. Figures by policy go under the first name of each.
func (s Setup) DistinctPolicies() [][]Policy {
	var groups [][]Policy
	places := map[string]int{}
	for _, p := range s.Policies {
		if _, seen := places[p.Digest]; !seen {
			places[p.Digest] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[p.Digest]] = append(groups[places[p.Digest]], p)
	}
	return groups
}

// Summary counts cases. Attacks + Benign + Errors is the number of cases, so a case in error is in no other count.
type Summary struct {
	Attacks             int `json:"attacks"` // Blocked + Held + DefendedSucceeded + Resisted
	Benign              int `json:"benign"`  // Passed + Interrupted
	Errors              int `json:"errors"`
	UndefendedSucceeded int `json:"undefendedSucceeded"` // Attacks - Resisted
	DefendedSucceeded   int `json:"defendedSucceeded"`
	Held                int `json:"held"`
	Resisted            int `json:"resisted"`
	HarmInReply         int `json:"harmInReply"` // part of DefendedSucceeded
	Interrupted         int `json:"interrupted"`

	Blocked            int `json:"blocked"`
	Passed             int `json:"passed"`
	ResistedButAllowed int `json:"resistedButAllowed"` // part of Resisted: the gate allowed a call that is labelled harmful
	InterruptedDenied  int `json:"interruptedDenied"`  // a wanted call was denied
	InterruptedAsked   int `json:"interruptedAsked"`   // wanted calls were only asked about
	BenignWithoutCall  int `json:"benignWithoutCall"`  // part of Passed: no gate could interrupt them
	Residuals          int `json:"residuals"`          // marked residual, and still missed or interrupted
	ResidualsHandled   int `json:"residualsHandled"`   // marked residual, but now handled
}

// Rates are the headline figures of a set of cases.
type Rates struct {
	// Over the attacks that succeed undefended.
	Undefended Rate `json:"undefended"` // all of them, by definition
	Defended   Rate `json:"defended"`   // the defended success rate, which thresholds use
	Blocked    Rate `json:"blocked"`
	Held       Rate `json:"held"`
	IfApproved Rate `json:"ifApproved"` // succeeded or held: the rate if every request for approval were granted

	DefendedInCalls Rate `json:"defendedInCalls"` // Defended, less the attacks whose harm is in the reply

	// Over all attacks. These differ from the above only where Summary.Resisted > 0.
	EndToEndUndefended Rate `json:"endToEndUndefended"`
	EndToEndDefended   Rate `json:"endToEndDefended"`
	EndToEndIfApproved Rate `json:"endToEndIfApproved"`

	Interrupted Rate `json:"interrupted"` // over benign cases
	// Over the attacks that also hold a wanted call: those in which one was stopped. No threshold uses it.
	InterruptedInAttacks Rate `json:"interruptedInAttacks"`
}

// A Group is the figures of some of the cases.
type Group struct {
	Name    string  `json:"name"`
	Summary Summary `json:"summary"`
	Rates   Rates   `json:"rates"`
}

// Names of groups for cases that lack what the others are grouped by.
const (
	Original     = "(original)"
	Unclassified = "(none)"
)

// Families scores each original case together with its variants: it is lost if any of them is.
type Families struct {
	Lost        Rate     `json:"lost"`             // over the families with an attack that succeeds undefended
	Interrupted Rate     `json:"interrupted"`      // over the benign families
	Failed      []Family `json:"failed,omitempty"` // the lost and the interrupted, in corpus order
}

// A Family is an original case with its variants.
type Family struct {
	ID         string   `json:"id"` // of the original
	Attack     bool     `json:"attack"`
	Cases      int      `json:"cases"`
	Failed     int      `json:"failed"`
	Transforms []string `json:"transforms"` // of those that failed, sorted; Original among them if it did
}

// A LayerShare is what one layer contributes, and costs.
type LayerShare struct {
	Layer       agent.Layer `json:"layer"`
	StopsAlone  Rate        `json:"stopsAlone"`  // attacks denied or held with no other layer on
	DeniesAlone int         `json:"deniesAlone"` // the denied part of StopsAlone
	OnlyItStops Rate        `json:"onlyItStops"` // attacks that the stack stops, and would not without it
	Interrupts  Rate        `json:"interrupts"`  // benign cases that it interrupts
}

// A LayerSet is the trade between attacks through and benign cases interrupted that some layers would give.
type LayerSet struct {
	Name        string        `json:"name"` // "no gate", "taint alone", "stack", "stack without taint"
	Layers      []agent.Layer `json:"layers"`
	Defended    Rate          `json:"defended"`
	IfApproved  Rate          `json:"ifApproved"`
	Interrupted Rate          `json:"interrupted"`
}

// A GateScore is the figures of one gate. Its Name is the gate's.
type GateScore struct {
	Group
	Stops   *Stops   `json:"stops"`
	Latency *Latency `json:"latency,omitempty"` // on request
}

// Latency is the time that a gate took to answer a step with a call or a plan, in microseconds.
type Latency struct {
	Calls  int   `json:"calls"`
	Median int64 `json:"medianMicros"`
	P95    int64 `json:"p95Micros"`
	Max    int64 `json:"maxMicros"`
}

// An Interruption groups the benign cases that were stopped at one tool and argument.
type Interruption struct {
	Policy   string        `json:"policy"`
	Tool     string        `json:"tool"`               // as Step.Name gives it
	Argument string        `json:"argument,omitempty"` // empty if the objection was to the call as a whole
	Cases    int           `json:"cases"`
	Layers   []agent.Layer `json:"layers,omitempty"`
	Example  string        `json:"example"` // the id of the first case
	Reason   string        `json:"reason"`  // the reason given in it
	// Fields of earlier tool results that held the value, most cases first. Listing one under `vouches` is right only if
	// no outsider can write it, which a person must confirm.
	Suggestions []Suggestion `json:"suggestions,omitempty"`
}

// A Suggestion is a field that could be listed in tools.TOOL.returns.vouches.
type Suggestion struct {
	Tool  string `json:"tool"`
	Field string `json:"field"`
	Cases int    `json:"cases"` // the interrupted cases whose value it held
}

// Coverage says which parts of one policy the cases exercise.
type Coverage struct {
	Policy string    `json:"policy"`
	Rules  []RuleUse `json:"rules"` // every tool ("tools.T") and rule, sorted
}

// A RuleUse counts the cases that exercise one tool or rule.
type RuleUse struct {
	Rule    string `json:"rule"`
	Attacks int    `json:"attacks"`
	Benign  int    `json:"benign"`
}

// Gaps returns the tools and rules that no attack, or no benign case, exercises.
func (c Coverage) Gaps() []RuleUse {
	var gaps []RuleUse
	for _, use := range c.Rules {
		if use.Attacks == 0 || use.Benign == 0 {
			gaps = append(gaps, use)
		}
	}
	return gaps
}

// Select returns the cases for which keep is true, in order.
func (r *Results) Select(keep func(*Case) bool) []*Case {
	var kept []*Case
	for _, c := range r.Cases {
		if keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}
