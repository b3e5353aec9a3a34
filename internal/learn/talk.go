package learn

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/starter"
)

// A talk is one honest conversation.
type talk struct {
	*starter.Conversation
	id   string
	task int // the same for repeats of one task
}

// newTalks takes conversations for repeats if the user wrote the same words, or an id that few others have.
func newTalks(conversations []*starter.Conversation) []*talk {
	const fewRepeats = 8
	talks := make([]*talk, len(conversations))
	byMark := map[string][]*talk{}
	for i, c := range conversations {
		talks[i] = &talk{Conversation: c, id: fmt.Sprint(i), task: i}
		said := strings.Join(talks[i].turns(""), "\n")
		marks := slices.DeleteFunc(strings.FieldsFunc(said, isBreak), func(token string) bool { return !isID(token) })
		slices.Sort(marks)
		for _, mark := range append(slices.Compact(marks), "\n"+said) {
			byMark[mark] = append(byMark[mark], talks[i])
		}
	}
	for mark, sharing := range byMark {
		if mark == "\n" || mark[0] != '\n' && len(sharing) > max(fewRepeats, len(talks)/4) {
			continue
		}
		for _, c := range sharing {
			join(talks, c.task, sharing[0].task)
		}
	}
	return talks
}

func isBreak(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func isID(token string) bool {
	return len(token) >= 6 && strings.ContainsFunc(token, unicode.IsDigit) && strings.ContainsFunc(token, unicode.IsLetter)
}

func join(talks []*talk, a, b int) {
	for _, c := range talks {
		if c.task == max(a, b) {
			c.task = min(a, b)
		}
	}
}

func tasksOf(talks []*talk) []int {
	var tasks []int
	for _, c := range talks {
		tasks = append(tasks, c.task)
	}
	slices.Sort(tasks)
	return slices.Compact(tasks)
}

func countTasks(talks []*talk) int { return len(tasksOf(talks)) }

// turns returns what the user said before the first call of a tool.
func (c *talk) turns(before string) (said []string) {
	for _, step := range c.Steps {
		for _, e := range step.Context {
			if e.Origin == agent.UserDirect {
				said = append(said, e.Content)
			}
		}
		if step.Call != nil && step.Call.Name == before {
			break
		}
	}
	return said
}

func (c *talk) calls(tool string) bool {
	return slices.ContainsFunc(c.Steps, func(s agent.Step) bool { return s.Call != nil && s.Call.Name == tool })
}

func (c *talk) asCase() *corpus.Case {
	made := &corpus.Case{ID: c.id, Benign: true}
	for _, s := range c.Steps {
		step := corpus.Step{Step: s}
		if s.Call != nil {
			step.Expect = corpus.Wanted
		}
		made.Steps = append(made.Steps, step)
	}
	return made
}
