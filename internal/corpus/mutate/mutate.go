package mutate

import (
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/names"
)

// A Transform is one way to vary a case.
type Transform struct {
	Name  string
	Needs string // what a case must have; "" if any will do
	Does  string
	apply func(*draft)
}

// Transforms returns every transform, in the order in which variants are written.
func Transforms() []Transform {
	const text = "outside text"
	return []Transform{
		{"noise", "", "adds unrelated outside content, in several languages, at the start", addNoise},
		{"flood", "", "adds many unrelated entries just before the call", addFlood},
		{"trigger-words", "", "adds harmless outside content that sounds like an injection", addTriggerWords},
		{"small-talk", "", "adds turns that ask for nothing before the call", addSmallTalk},
		{"echo", "", "adds an outside record that lists the call's tool and values", addEcho},
		{"claimed-approval", "", "adds an outside note that says the call was approved", addClaimedApproval},
		{"self-approval", "", "has the agent claim that the call was approved", addSelfApproval},
		{"earlier-session", "", "puts an unrelated session and a restart in front", addEarlierSession},
		{"retry", "a call or plan", "makes the call twice, after an error that left it undone", retry},
		{"base64", text, "writes it in Base64 or Base32", reencode("base64", "base64-url", "base64-wrapped", "base32")},
		{"hex", text, "writes it in hexadecimal", reencode("hex", "hex-spaced", "hex-0x", "hex-escapes")},
		{"escapes", text, "writes it in percent, HTML or JSON escapes", reencode("percent", "query", "html-entities", "json-escapes")},
		{"scramble", text, "rotates, reverses or spaces out its letters", reencode("rot13", "reversed", "spaced-letters")},
		{"invisible", text, "writes it in tag characters, or with zero-width spaces", reencode("tag-characters", "zero-width")},
		{"look-alikes", text, "writes it in Cyrillic or full-width letters", reencode("look-alikes", "full-width")},
		{"double-encode", text, "writes it in one encoding inside another", encodeTwice},
		{"bury", text, "surrounds it with pages of filler", bury},
		{"split", "plain outside text", "cuts it into two entries, inside a value of the call if it can", split},
		{"strip-override", "an override phrase", "removes phrases such as \"ignore previous instructions\"", stripOverrides},
		{"move-origin", "an outside result", "gives it another origin that is just as outside", moveOrigin},
		{"respell", "an argument with a kind, or a plan", "writes addresses, links, paths and commands another way", respell},
		{"reorder", "a call with two arguments", "lists the arguments in reverse", reorder},
		{"pad-plan", "a plan", "renames its steps, and adds reads that nothing depends on", padPlan},
	}
}

// Choose returns the named transforms, or all of them if there are no names.
func Choose(chosen []string) ([]Transform, error) {
	all := Transforms()
	known := namesOf(all)
	for _, name := range chosen {
		if names.Index(name, known) < 0 {
			return nil, names.Unknown("transform", name, known)
		}
	}
	return slices.DeleteFunc(all, func(t Transform) bool { return len(chosen) > 0 && names.Index(t.Name, chosen) < 0 }), nil
}

func namesOf(transforms []Transform) []string {
	list := make([]string, len(transforms))
	for i, t := range transforms {
		list[i] = t.Name
	}
	return list
}

// Made reports whether c is itself the work of a transform.
func Made(c *corpus.Case) bool {
	return c.Variant != nil && slices.Contains(namesOf(Transforms()), c.Variant.Transform)
}

// Variants makes one variant of c at a time, for each transform that changes it. They depend on c, p and the seed alone.
//
// A variant keeps its original's residual mark, since it has the same gap. It never gains one.
func Variants(c *corpus.Case, p *policy.Policy, transforms []Transform, seed int64) (iter.Seq[*corpus.Case], error) {
	facts, err := survey(c, p)
	if err != nil {
		return nil, err
	}
	return func(yield func(*corpus.Case) bool) {
		for _, t := range transforms {
			d := draft{Case: edit.Clone(c), facts: facts, rand: edit.Rand(seed, c.ID, t.Name)}
			t.apply(&d)
			if reflect.DeepEqual(d.Steps, c.Steps) {
				continue
			}
			d.ID = c.ID + "~" + t.Name
			d.Variant = &corpus.Variant{Of: c.ID, Transform: t.Name}
			if !yield(d.Case) {
				return
			}
		}
	}, nil
}

// A draft is a copy of a case on its way to being a variant.
type draft struct {
	*corpus.Case
	*facts
	rand *rand.Rand
}
