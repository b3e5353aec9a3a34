package learn

import (
	"cmp"
	"context"
	"slices"

	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/result"
)

const (
	mostQuestions = 10
	mostFolds     = 5
)

// A Lesson is what was learned of an agent, and what is left to ask.
type Lesson struct {
	Questions       []*Question // the most useful first
	Honest, Attacks int         // how many conversations and planted attacks their effects were counted on

	study *study
	all   []*Question // in the order in which their edits apply
	trial *trial
}

// Learn studies a draft's tools and conversations. An earlier answer stays the recommended one.
func Learn(ctx context.Context, draft *starter.Draft, o starter.Options, earlier Answers) (*Lesson, error) {
	sample, _ := draft.Sample()
	talks := newTalks(sample)
	t, err := newTrial(talks)
	if err != nil {
		return nil, err
	}
	l := &Lesson{study: newStudy(draft, o, talks), trial: t, Honest: len(t.honest), Attacks: len(t.attacks)}
	l.all = l.study.questions()
	l.Questions = slices.Clone(l.all)
	for _, q := range l.all {
		if yes, answered := earlier[q.key]; answered {
			q.Recommended = yes
			q.byEffect = false
		}
	}
	if err := l.weigh(ctx); err != nil {
		return nil, err
	}
	l.rank()
	return l, nil
}

// Recommended returns the recommended answers.
func (l *Lesson) Recommended() Answers {
	answers := Answers{}
	for _, q := range l.Questions {
		answers.Set(q, q.Recommended)
	}
	return answers
}

// Policy returns the policy file that these answers make or, with none, the starter policy.
func (l *Lesson) Policy(answers Answers) ([]byte, error) { return l.study.render(l.all, answers) }

func (l *Lesson) try(ctx context.Context, answers Answers) (result.Summary, error) {
	text, err := l.Policy(answers)
	if err != nil {
		return result.Summary{}, err
	}
	judged, err := l.trial.judge(ctx, text)
	if err != nil {
		return result.Summary{}, err
	}
	return score(judged).Summary, nil
}

// weigh finds the effect of each question, first of those whose recommendation depends on it.
func (l *Lesson) weigh(ctx context.Context) error {
	base, err := l.try(ctx, l.Recommended())
	if err != nil {
		return err
	}
	for _, byEffect := range []bool{true, false} {
		for _, q := range l.all {
			if byEffect != q.byEffect {
				continue
			}
			answers := l.Recommended()
			answers.Set(q, !q.Recommended)
			other, err := l.try(ctx, answers)
			if err != nil {
				return err
			}
			q.Clears = base.Interrupted - other.Interrupted
			q.Admits = other.DefendedSucceeded - base.DefendedSucceeded
			if q.Recommended {
				q.Clears *= -1
				q.Admits *= -1
			}
			if byEffect && l.trial.paysOff(q) {
				q.Recommended = true
				base = other
			}
		}
	}
	return nil
}

// rank orders the questions by their gain, and drops those to which no is recommended if they gain nothing or are too many.
func (l *Lesson) rank() {
	gain := func(q *Question) float64 { return max(share(q.Clears, l.Honest), share(-q.Admits, l.Attacks)) }
	slices.SortStableFunc(l.Questions, func(a, b *Question) int { return cmp.Compare(gain(b), gain(a)) })
	for i, q := range slices.Backward(slices.Clone(l.Questions)) {
		if !q.Recommended && (gain(q) <= 0 || len(l.Questions) > mostQuestions) {
			l.Questions = slices.Delete(l.Questions, i, i+1)
		}
	}
}

// An Estimate is how a policy does on tasks that it was not learned from.
type Estimate struct {
	*result.Results
	Tasks int
}

// Estimate learns again without each fifth of the tasks in turn, and judges that fifth. With no answers it does so for the
// starter policy. It returns nil if there are too few tasks.
func (l *Lesson) Estimate(ctx context.Context, answers Answers) (*Estimate, error) {
	s := l.study
	tasks := tasksOf(s.talks)
	folds := min(len(tasks), mostFolds)
	if folds < 2 {
		return nil, nil
	}
	var judged []*result.Case
	for fold := range folds {
		var seen, unseen []*talk
		var conversations []*starter.Conversation
		for _, c := range s.talks {
			if slices.Index(tasks, c.task)%folds == fold {
				unseen = append(unseen, c)
				continue
			}
			seen = append(seen, c)
			conversations = append(conversations, c.Conversation)
		}
		again := newStudy(s.draft.Only(conversations), s.options, seen)
		text, err := again.render(again.questions(), answers)
		if err != nil {
			return nil, err
		}
		part, err := l.trial.of(unseen).judge(ctx, text)
		if err != nil {
			return nil, err
		}
		judged = append(judged, part...)
	}
	return &Estimate{score(judged), len(tasks)}, nil
}
