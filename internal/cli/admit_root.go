package cli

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
	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/admit/labelstate"
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
	"github.com/injecbench/injecbench/internal/report"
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

// A scanner scores the files that a plan reads. It opens nothing outside its root, and no secret file.
type scanner struct {
	root     *os.Root
	rules    *pathrule.Rules
	detector detect.Detector
	secrets  map[string]bool // by key, the paths that a plan made secret
	seen     map[string]bool
	listed   int
	failed   error // of the detector, which is not asked again
	result   report.Scan
}

// openScanner returns nil without --root.
func (f *admitFlags) openScanner(cmd *cobra.Command, rules *pathrule.Rules) (*scanner, error) {
	detector, err := f.judge.detector.detector(cmd)
	if err != nil || f.root == "" {
		return nil, err
	}
	if detector == nil {
		detector = detect.Heuristic{}
	}
	s := &scanner{rules: rules, detector: detector, secrets: map[string]bool{}, seen: map[string]bool{}}
	s.result = report.Scan{Detector: f.judge.detector.describe(), Files: []report.ScannedFile{}}
	dir, err := filepath.Abs(f.root)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		s.root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open --root %s: %w", f.root, fserr.Cause(err))
	}
	return s, nil
}

func (s *scanner) close() { _ = s.root.Close() }

func (s *scanner) scan(ctx context.Context, p *agent.Plan, stored labelstate.Labels) (*report.Scan, error) {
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
		if s.listed++; s.listed > mostListedFiles {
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

func (s *scanner) score(ctx context.Context, name string) ([]report.FlaggedText, error) {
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
	var passages []report.FlaggedText
	line, counted := 1, 0
	for _, f := range flags {
		line, counted = line+strings.Count(text[counted:max(counted, f.Start)], "\n"), max(counted, f.Start)
		excerpt := inert.Cut(strings.TrimSpace(text[f.Start:f.End]), excerptRunes)
		passages = append(passages, report.FlaggedText{Line: line, Score: f.Score, Excerpt: excerpt, Decoding: f.Decoding})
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
	var masked strings.Builder
	text, done := string(data), 0
	for _, key := range secret.Find(text) {
		masked.WriteString(text[done:key.Start] + secret.Mask + strings.Repeat("\n", strings.Count(text[key.Start:key.End], "\n")))
		done = key.End
	}
	return masked.String() + text[done:], nil
}

func (s *scanner) record(name string, flags []report.FlaggedText, err error) {
	file := report.ScannedFile{Path: inert.Cut(secret.Redact(name), excerptRunes), Flags: flags}
	if err != nil {
		file.Skipped = secret.Redact(fserr.Cause(err).Error())
	}
	s.result.Files = append(s.result.Files, file)
}
