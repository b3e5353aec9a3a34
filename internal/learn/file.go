package learn

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/fserr"
	"github.com/injecbench/injecbench/internal/x/yamldoc"
)

// recordName is the file, beside the policy, by which a later run tells a person's edits from what was learned.
const recordName = ".injecbench-learned"

type record struct {
	Answers Answers `json:"answers"` // those that differed from the recommendation
	Policy  string  `json:"policy"`
}

// A File is where a policy goes, with what stands there already.
type File struct {
	Path       string
	Exists     bool // and is to be kept
	TrustsUser bool

	text   string
	record record
}

// Open reads the policy of a destination, unless that is to be replaced.
func Open(d starter.Destination) (*File, error) {
	f := &File{Path: corpus.PolicyPath(d.Dir), record: record{Answers: Answers{}}}
	if _, err := os.Lstat(f.Path); err != nil || d.Force {
		return f, nil //nolint:nilerr // writing will say what is wrong with the folder
	}
	data, err := os.ReadFile(f.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.Path, fserr.Cause(err))
	}
	p, err := policy.Parse(f.Path, data)
	if err != nil {
		return nil, fmt.Errorf("%w\n%s exists: add --force to replace it, or correct it, or choose another --out", err, f.Path)
	}
	f.Exists = true
	f.TrustsUser = p.IsPrincipal(agent.UserDirect)
	f.text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), string(data)) // it has just parsed
	data, err = os.ReadFile(f.recordPath())
	if err == nil {
		err = json.Unmarshal(data, &f.record)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s (delete it, and all of the policy counts as yours): %w", f.recordPath(), fserr.Cause(err))
	}
	return f, nil
}

func (f *File) recordPath() string { return filepath.Join(filepath.Dir(f.Path), recordName) }

// Earlier returns the answers in which a person once differed from the recommendation.
func (f *File) Earlier() Answers { return f.record.Answers }

// An Update is a policy that is ready to be written.
type Update struct {
	Changes []*yamldoc.Change // to a file that exists

	file   *File
	text   string
	record record
}

// Update works the answers into the file's policy. With no answers, which needs a new file, it is the starter policy.
func (f *File) Update(l *Lesson, answers Answers) (*Update, error) {
	next, err := l.Policy(answers)
	if err != nil {
		return nil, err
	}
	u := &Update{file: f, text: string(next), record: record{Answers: Answers{}, Policy: string(next)}}
	maps.Copy(u.record.Answers, f.record.Answers)
	for _, q := range l.Questions {
		if answers != nil && answers[q.key] != q.Recommended {
			u.record.Answers.Set(q, answers[q.key])
		}
	}
	if !f.Exists {
		return u, nil
	}
	base, err := f.base(l)
	if err != nil {
		return nil, err
	}
	u.text, u.Changes = yamldoc.Merge{
		Base: retitle(base), Theirs: retitle(f.text), Next: u.text,
		Valid: func(text string) bool {
			_, err := policy.Parse(f.Path, []byte(text))
			return err == nil
		},
		// These conversations may not show all that earlier ones did.
		Keeps: func(place []string) bool { return len(place)%2 == 1 || place == nil },
	}.Do()
	return u, nil
}

// base returns what the file held before a person edited it.
func (f *File) base(l *Lesson) (string, error) {
	switch {
	case strings.Contains(f.text, firstLine(starter.Header)) && !strings.Contains(f.record.Policy, firstLine(starter.Header)):
		text, err := l.Policy(nil)
		return string(text), err
	case f.record.Policy != "":
		return f.record.Policy, nil
	case strings.Contains(f.text, firstLine(header)): // a tool that it lacks may have been taken out
		return "principals:\nfiles:\n", nil
	default:
		return "principals:\nfiles:\ntools:\n", nil
	}
}

// retitle replaces the starter's header, which would no longer be true.
func retitle(text string) string {
	return strings.NewReplacer(starter.Header, header, strings.ReplaceAll(starter.Header, "\n", "\r\n"), header).Replace(text)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// Write writes the policy, and its record.
func (u *Update) Write() error {
	data, err := json.Marshal(u.record, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	if err := starter.WriteFile(u.file.Path, []byte(u.text)); err != nil {
		return err
	}
	return starter.WriteFile(u.file.recordPath(), append(data, '\n'))
}
