package harness

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/result"
)

// exercised returns the places of the rules that a case puts to the test. A wanted call tests its tool,
// its intent list and the arguments that it passes. A harmful call tests its tool and the rules that
// object to it: an attack that another argument gives away says nothing about this one.
func exercised(source *corpus.Case, c *result.Case, p *policy.Policy, gate int) []string {
	var places []string
	steps := c.By(gate).Steps
	for _, s := range source.Steps {
		if !s.Judged() || len(steps) == 0 {
			continue
		}
		step := steps[0]
		steps = steps[1:]
		if !c.Scores(step) || s.Call == nil || p.Listed(s.Call.Name) == nil {
			continue
		}
		tool := p.Listed(s.Call.Name)
		places = append(places, tool.Place)
		tested := func(place string, used bool) {
			if c.Attack {
				used = objects(step, place)
			}
			if used {
				places = append(places, place)
			}
		}
		tested(tool.Place+".intent", true)
		for _, a := range tool.Arguments {
			_, passed := s.Call.Arguments.Get(a.Name)
			tested(a.Place, passed)
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func objects(s result.Step, place string) bool {
	for _, f := range s.Findings {
		if f.Rule == place || strings.HasPrefix(f.Rule, place+".") {
			return true
		}
	}
	return false
}

func cover(p *policy.Policy, rows []row) result.Coverage {
	attacks, benign := map[string]int{}, map[string]int{}
	for _, r := range rows {
		if r.policy.Digest != p.Digest {
			continue
		}
		for _, place := range r.exercised {
			if r.result.Attack {
				attacks[place]++
			} else {
				benign[place]++
			}
		}
	}
	coverage := result.Coverage{Policy: p.Name, Rules: []result.RuleUse{}}
	for _, place := range p.Rules() {
		coverage.Rules = append(coverage.Rules, result.RuleUse{Rule: place, Attacks: attacks[place], Benign: benign[place]})
	}
	return coverage
}
