package learn

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/words"
	"github.com/injecbench/injecbench/internal/x/yamldoc"
)

// A Question is one choice of trust, which no log can settle.
type Question struct {
	Text, Note  string
	Subjects    []Subject
	Recommended bool
	// What yes changes beside no, with the other answers as recommended. Both are negative where yes is the stricter.
	Clears, Admits int

	key      string
	byEffect bool // the effect decides what is recommended
	edits    []edit
}

// An edit sets a place in the policy, adds to the list there, or with no value removes it.
type edit struct {
	place []string
	value *yaml.Node
}

// Answers give yes or no for each question, by its key.
type Answers map[string]bool

// Set records the answer to q.
func (a Answers) Set(q *Question, yes bool) { a[q.key] = yes }

func (q *Question) set(place []string, value *yaml.Node) {
	q.edits = append(q.edits, edit{place, value})
}

// A Subject is a name with some of its arguments or fields. All of them are input.
type Subject struct {
	Name  string
	Parts []string
}

func (q *Question) about(name string, parts ...string) {
	i := slices.IndexFunc(q.Subjects, func(s Subject) bool { return s.Name == name })
	if i < 0 {
		q.Subjects = append(q.Subjects, Subject{name, parts})
		return
	}
	q.Subjects[i].Parts = words.Add(q.Subjects[i].Parts, parts...)
}

func (t *tool) at(keys ...string) []string { return append([]string{"tools", t.Name}, keys...) }

func (a *slot) at(keys ...string) []string {
	place := a.tool.at("arguments", a.Keys[0])
	for _, key := range a.Keys[1:] {
		place = append(place, "fields", key)
	}
	return append(place, keys...)
}

// questions returns those that would change anything.
func (s *study) questions() []*Question {
	s.learnIntents()
	asked := []*Question{
		s.askUser(), s.askData(), s.askHarmless(), s.askIssued(), s.askOwn(), s.askRecords(), s.askDoubtful(),
		s.askConfirmed(), s.askOffers(), s.askSite(), s.askPerson(), s.askMessage(), s.askSole(), s.askTeamLinks(), s.askAnyLinks(),
		s.askInPlay(), s.askContested(),
	}
	return slices.DeleteFunc(asked, func(q *Question) bool { return len(q.edits) == 0 })
}

func (s *study) askUser() *Question {
	q := &Question{
		key: "user", Recommended: true,
		Text: "Does the agent act for the person who talks to it?",
		Note: "Their words then authorise actions, so the gate does not protect you from them.",
	}
	if !s.options.TrustUser {
		q.set([]string{"principals"}, yamldoc.List(agent.UserDirect.String()))
	}
	return q
}

// paysOff holds for a choice whose gain is more than half its cost, each as a share of the conversations or of the attacks.
func (t *trial) paysOff(q *Question) bool {
	cleared, stopped := share(q.Clears, len(t.honest)), share(-q.Admits, len(t.attacks))
	return 2*max(cleared, stopped) > max(-cleared, -stopped, 0)
}
