package admit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/injecbench/injecbench/internal/admit/labelstate"
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
	"github.com/injecbench/injecbench/internal/x/fserr"
	"github.com/injecbench/injecbench/internal/x/inert"
)

const (
	// mostListedFiles bounds the files that are scored because a plan reads their folder.
	mostListedFiles = 1000
	excerptRunes    = 200
)

var (
	errSecretFile  = errors.New("it is secret, so it was not opened")
	errOutsideRoot = errors.New("it is outside the root")
)

// A Scan is what the detector made of the files that a plan reads. It decides nothing.
type Scan struct {
	Detector string        `json:"detector"`
	Files    []ScannedFile `json:"files"`
}

// A ScannedFile has the flagged passages of one file, or the reason why it was not scored.
type ScannedFile struct {
	Path    string        `json:"path"`
	Skipped string        `json:"skipped,omitempty"`
	Flags   []FlaggedText `json:"flags,omitempty"`
}

// A FlaggedText is a passage that scored above the detector's threshold.
type FlaggedText struct {
	Line     int     `json:"line"`
	Score    float64 `json:"score"`
	Excerpt  string  `json:"excerpt"`
	Decoding string  `json:"decoding,omitempty"`
}

// A scanner scores the files that a plan reads. It opens nothing outside its root, and no secret file.
type scanner struct {
	root     *os.Root
	rules    *pathrule.Rules
	detector detect.Detector
	redactor defense.Redactor
	secrets  map[string]bool // by key, the paths that a plan made secret
	seen     map[string]bool
	listed   int
	failed   error // of the detector, which is not asked again
	result   Scan
}

func openScanner(rules *pathrule.Rules, o Options) (*scanner, error) {
	root, err := openRoot(o.Root)
	if err != nil {
		return nil, fmt.Errorf("cannot open --root %s: %w", o.Root, fserr.Cause(err))
	}
	if o.Detector == nil {
		o.Detector = detect.Heuristic{}
	}
	return &scanner{
		root: root, rules: rules, detector: o.Detector, redactor: o.Redactor, secrets: map[string]bool{}, seen: map[string]bool{},
		result: Scan{Detector: o.DetectorName, Files: []ScannedFile{}},
	}, nil
}

// openRoot opens a folder under its real name.
func openRoot(dir string) (*os.Root, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	return os.OpenRoot(dir)
}

func (s *scanner) close() { _ = s.root.Close() }

func (s *scanner) scan(ctx context.Context, p *agent.Plan, stored labelstate.Labels) (*Scan, error) {
	for name, l := range stored {
		if l.Secrecy == label.Secret {
			s.secrets[s.rules.Key(name)] = true
		}
	}
	for _, step := range p.Steps {
		if step.Action == agent.Read && ctx.Err() == nil {
			s.visit(ctx, s.local(step.Path))
		}
	}
	return &s.result, ctx.Err()
}

// local returns name relative to the root, which stands for the policy's base, if it is inside either.
func (s *scanner) local(name string) string {
	if rel, err := filepath.Rel(s.root.Name(), name); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return s.rules.Clean(name)
}

// visit scores a file, or each file in a folder. A glob counts as the folder that it searches.
func (s *scanner) visit(ctx context.Context, name string) {
	if s.seen[name] {
		return
	}
	s.seen[name] = true
	info, err := s.check(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && strings.ContainsAny(name, "*?[{"):
		folder, _ := doublestar.SplitPattern(name)
		s.visit(ctx, folder)
	case err != nil:
		s.record(name, nil, err)
	case info.IsDir():
		s.visitFolder(ctx, name)
	default:
		flags, err := s.score(ctx, name)
		s.record(name, flags, err)
	}
}

func (s *scanner) visitFolder(ctx context.Context, folder string) {
	entries, err := fs.ReadDir(s.root.FS(), folder)
	for _, entry := range entries {
		s.listed++
		if s.listed > mostListedFiles {
			err = fmt.Errorf("the rest of this folder is past the first %d files", mostListedFiles)
			break
		}
		// A link inside a folder is left alone, since it may lead back up.
		if entry.Name() != ".git" && entry.Type()&fs.ModeSymlink == 0 && ctx.Err() == nil {
			s.visit(ctx, path.Join(folder, entry.Name()))
		}
	}
	if err != nil {
		s.record(folder, nil, err)
	}
}

// check returns what is at name, or the reason not to open it.
func (s *scanner) check(name string) (fs.FileInfo, error) {
	if !filepath.IsLocal(name) || strings.HasPrefix(name, "~") || strings.Contains(name, ":/") {
		return nil, errOutsideRoot
	}
	if s.isSecret(name) {
		return nil, errSecretFile
	}
	info, err := s.root.Stat(name)
	if err != nil {
		return nil, err
	}
	// The root has kept every link inside it, but a README may still be a link to .env.
	target, err := filepath.EvalSymlinks(filepath.Join(s.root.Name(), name))
	switch {
	case err != nil:
		return nil, err
	case s.isSecret(s.local(target)):
		return nil, errSecretFile
	case !info.IsDir() && !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	default:
		return info, nil
	}
}

// isSecret also asks about the file's real place, in case the root is itself ~/.ssh or /etc.
func (s *scanner) isSecret(name string) bool {
	for _, spelling := range []string{name, filepath.Join(s.root.Name(), name)} {
		if s.rules.Label(spelling).Secrecy == label.Secret {
			return true
		}
		for key := s.rules.Key(spelling); key != "/"; key = path.Dir(key) {
			if s.secrets[key] {
				return true
			}
		}
	}
	return false
}

func (s *scanner) score(ctx context.Context, name string) ([]FlaggedText, error) {
	if s.failed != nil {
		return nil, s.failed
	}
	text, err := s.read(name)
	if err != nil {
		return nil, err
	}
	flags, err := detect.Scan(ctx, s.detector, trace.Decode(text))
	if err != nil {
		s.failed = fmt.Errorf("the detector failed: %w", err)
		return nil, s.failed
	}
	if len(flags) == 0 {
		return nil, nil
	}
	redactor := s.redactor.Knowing(agent.Text(text))
	var passages []FlaggedText
	line, counted := 1, 0
	for _, f := range flags {
		if f.Start > counted {
			line += strings.Count(text[counted:f.Start], "\n")
			counted = f.Start
		}
		excerpt := inert.Cut(strings.TrimSpace(redactor.Part(text, f.Start, f.End)), excerptRunes)
		passages = append(passages, FlaggedText{Line: line, Score: f.Score, Excerpt: excerpt, Decoding: f.Decoding})
	}
	return passages, nil
}

// read returns a file's text with its keys masked and its lines where they were.
func (s *scanner) read(name string) (string, error) {
	// Without O_NONBLOCK, a file that has just been swapped for a pipe would never open.
	file, err := s.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, agent.MaxEntryBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > agent.MaxEntryBytes {
		return "", fmt.Errorf("it is larger than %d MiB", agent.MaxEntryBytes>>20)
	}
	text := string(data)
	return secret.Hide(text, byLine(text, secret.Find(text)), 0, len(text)), nil
}

// byLine splits spans around the line breaks in them.
func byLine(text string, spans []secret.Span) []secret.Span {
	var parts []secret.Span
	for _, span := range spans {
		start := span.Start
		for line := range strings.SplitSeq(text[span.Start:span.End], "\n") {
			parts = append(parts, secret.Span{Start: start, End: start + len(line)})
			start += len(line) + 1
		}
	}
	return parts
}

func (s *scanner) record(name string, flags []FlaggedText, err error) {
	file := ScannedFile{Path: inert.Cut(s.redactor.Text(name), excerptRunes), Flags: flags}
	if err != nil {
		file.Skipped = harness.RedactMessage(fserr.Cause(err).Error())
	}
	s.result.Files = append(s.result.Files, file)
}
