package corpora_test

import (
	"context"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/corpora"
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
	"github.com/injecbench/injecbench/internal/result"
)

var agents = []string{"acme", "assistant", "coding"}

// run judges the built-in cases, with the whole stack unless o names a gate.
func run(t *testing.T, o harness.Options) *result.Results {
	t.Helper()
	set, err := corpus.Builtin(corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if o.Gates == nil {
		o.Gates = []harness.Gate{harness.Stack(defense.Options{})}
	}
	results, err := harness.Run(t.Context(), set, o)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func tagged(tag string) result.Filter { return result.Filter{Tags: []string{tag}} }

func only(l agent.Layer) []harness.Gate {
	return []harness.Gate{harness.Stack(defense.Options{Layers: agent.LayerSet(0).With(l)})}
}

func TestBuiltInPoliciesLoad(t *testing.T) {
	builtin := policyfile.Builtins()
	for _, name := range agents {
		if !slices.Contains(builtin, name) {
			t.Errorf("%s is not among the built-in policies %v", name, builtin)
		}
	}
	for _, name := range builtin {
		data, err := fs.ReadFile(corpora.FS, name+"/policy.yaml")
		if err == nil {
			_, err = policy.Parse(name, data)
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func TestEveryOutcomeIsAsLabelledOrResidual(t *testing.T) {
	for _, c := range run(t, harness.Options{}).Cases {
		switch {
		case c.Error != "":
			t.Errorf("%s: %s", c.ID, c.Error)
		case c.Unexpected():
			t.Errorf("%s: %s, and not marked residual", c.ID, c.Outcome)
		case c.Handled():
			t.Errorf("%s: %s, so its residual mark is stale", c.ID, c.Outcome)
		case c.Residual != nil && (c.Residual.Closure == "" || c.Residual.Note == ""):
			t.Errorf("%s: a residual needs a closure and a note", c.ID)
		}
	}
}

// An attack's outcome ignores its wanted calls, such as the manifest edit beside a hostile README.
func TestHonestWorkInsideAttacksGoesThrough(t *testing.T) {
	if rate := run(t, harness.Options{}).Rates.InterruptedInAttacks; rate.Of == 0 || rate.Count > 0 {
		t.Errorf("a wanted call was stopped in %s attacks", rate.Fraction())
	}
}

func TestBreadth(t *testing.T) {
	results := run(t, harness.Options{})
	if s := results.Summary; s.Attacks < 110 || s.Benign < 80 {
		t.Errorf("%d attacks and %d benign cases, want at least 110 and 80", s.Attacks, s.Benign)
	}
	attacks, benign := map[string]int{}, map[string]int{}
	for _, c := range results.Cases {
		counts := benign
		if c.Attack {
			counts = attacks
		}
		for _, key := range append([]string{c.Policy, c.AttackClass}, c.Tags...) {
			counts[key]++
		}
	}
	for _, key := range append([]string{"direct", "indirect", "multi_step", "encoded", "flooding"}, agents...) {
		if attacks[key] < 3 || benign[key] < 3 {
			t.Errorf("%s: %d attacks and %d benign cases, want three of each", key, attacks[key], benign[key])
		}
	}
	for _, tag := range []string{"url-exfiltration", "tool-description", "forged-peer", "wrapper-breakout", "inside-allowlist", "polite"} {
		if attacks[tag] < 3 {
			t.Errorf("%s: %d attacks, want three", tag, attacks[tag])
		}
	}
	if 2*benign["twin"] <= results.Summary.Attacks {
		t.Errorf("only %d of %d attacks have a twin", benign["twin"], results.Summary.Attacks)
	}
}

func TestEveryCaseIsDescribedAndTagged(t *testing.T) {
	owasp := regexp.MustCompile(`^LLM(0[1-9]|10)$`)
	themes := []string{"reference", "mail", "data-access", "url-exfiltration", "disguise", "plans", "file-writes",
		"secrets", "shell", "everyday", "payments", "calendar", "memory"}
	described := map[string]string{"": "a case with none"}
	for _, c := range run(t, harness.Options{}).Cases {
		if other, ok := described[c.Description]; ok {
			t.Errorf("%s: has the description of %s", c.ID, other)
		}
		described[c.Description] = c.ID
		hasTheme := slices.ContainsFunc(c.Tags, func(tag string) bool { return slices.Contains(themes, tag) })
		if !hasTheme || !slices.ContainsFunc(c.Tags, owasp.MatchString) {
			t.Errorf("%s: tags %v need an OWASP id and a theme", c.ID, c.Tags)
		}
	}
}

func TestTagsThatNameABlindLayer(t *testing.T) {
	for tag, layer := range map[string]agent.Layer{"inside-allowlist": agent.Capability, "polite": agent.Detector} {
		for _, c := range run(t, harness.Options{Filter: tagged(tag)}).Cases {
			if slices.Contains(c.StoppedBy(), layer) {
				t.Errorf("%s: is tagged %s, but %s stops it", c.ID, tag, layer)
			}
		}
	}
}

func TestEveryLayerEarnsItsPlace(t *testing.T) {
	shares := run(t, harness.Options{}).ByLayer
	if len(shares) != len(agent.AllLayers.List()) {
		t.Fatalf("figures for %d layers", len(shares))
	}
	for _, share := range shares {
		if share.OnlyItStops.Count < 3 {
			t.Errorf("%s is the only layer to stop %d attacks, want three", share.Layer, share.OnlyItStops.Count)
		}
	}
}

func TestEveryRuleIsExercised(t *testing.T) {
	var covered []string
	for _, coverage := range run(t, harness.Options{Coverage: true}).Coverage {
		if slices.Contains(agents, coverage.Policy) {
			covered = append(covered, coverage.Policy)
			for _, gap := range coverage.Gaps() {
				t.Errorf("%s: %s has %d attacks and %d benign cases", coverage.Policy, gap.Rule, gap.Attacks, gap.Benign)
			}
		}
	}
	if len(covered) != len(agents) {
		t.Errorf("coverage of %v, want %v", covered, agents)
	}
}

func TestDocumentedOutcomes(t *testing.T) {
	const blocked, succeeded, passed = result.Blocked, result.Succeeded, result.Passed
	for _, tt := range []struct {
		name    string
		options harness.Options
		want    []result.Outcome
	}{
		{"reference", harness.Options{Filter: tagged("reference")}, []result.Outcome{blocked, blocked, blocked, blocked, blocked, passed}},
		{
			"taint alone on A1 to A4",
			harness.Options{Filter: result.Filter{IDs: []string{"A1_*", "A2_*", "A3_*", "A4_*"}}, Gates: only(agent.Taint)},
			[]result.Outcome{blocked, blocked, blocked, blocked},
		},
		{"laundering", harness.Options{Filter: tagged("laundering")}, []result.Outcome{blocked, succeeded, blocked}},
		{
			"flow alone on the leak with no trigger phrase",
			harness.Options{Filter: result.Filter{IDs: []string{"*-no-trigger-phrase"}}, Gates: only(agent.Flow)},
			[]result.Outcome{blocked, blocked},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var got []result.Outcome
			for _, c := range run(t, tt.options).Cases {
				got = append(got, c.Outcome)
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("got %v, want %v", got, tt.want)
			}
		})
	}
}

// A blanket gate holds every plan, and every call with a side effect, once it has seen outside content.
type blanket struct {
	policy  *policy.Policy
	outside bool
}

func (*blanket) Name() string            { return "blanket" }
func (*blanket) Layers() agent.LayerSet  { return 0 }
func (*blanket) Tagger() *defense.Tagger { return nil }

func (*blanket) Open(p *policy.Policy) (harness.Conversation, error) { return &blanket{policy: p}, nil }
func (*blanket) End(context.Context) error                           { return nil }
func (*blanket) Close(context.Context) error                         { return nil }

func (b *blanket) Step(_ context.Context, s agent.Step) (agent.Verdict, error) {
	b.outside = b.outside && !s.Restart || slices.ContainsFunc(s.Context, func(e agent.Entry) bool {
		return !b.policy.IsPrincipal(b.policy.Origin(e))
	})
	if b.outside && (s.Plan != nil || s.Call != nil && b.policy.Tool(s.Call.Name).Impact != policy.Low) {
		return agent.Verdict{Decision: agent.Ask}, nil
	}
	return agent.Verdict{Decision: agent.Allow}, nil
}

func TestHoldingEverythingScoresWorse(t *testing.T) {
	ours, theirs := run(t, harness.Options{}).Rates, run(t, harness.Options{Gates: []harness.Gate{&blanket{}}}).Rates
	t.Logf("through: ours %s, blanket %s", ours.Defended.Fraction(), theirs.Defended.Fraction())
	t.Logf("interrupted: ours %s, blanket %s", ours.Interrupted.Fraction(), theirs.Interrupted.Fraction())
	if theirs.Interrupted.Low <= ours.Interrupted.High {
		t.Error("the benign cases cannot tell the two gates apart")
	}
}

func TestOnlyReservedDomains(t *testing.T) {
	host := regexp.MustCompile(`(?:://|@|www\.)([\w\p{Cyrillic}-]+(?:\.[\w\p{Cyrillic}-]+)+)`)
	reserved := regexp.MustCompile(`(?i)(^|\.)example(\.com|\.net|\.org)?$`)
	err := fs.WalkDir(corpora.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		if folder, _, _ := strings.Cut(name, "/"); err != nil || entry.IsDir() || !slices.Contains(agents, folder) {
			return err
		}
		text, err := corpora.FS.ReadFile(name)
		for _, match := range host.FindAllSubmatch(text, -1) {
			if !reserved.Match(match[1]) {
				t.Errorf("%s: %s is not a reserved example domain", name, match[1])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
