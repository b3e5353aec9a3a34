package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/fserr"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// MaxFileBytes limits one case file.
const MaxFileBytes = 1 << 30

// ErrNoCases is wrapped by the error of a Map that found nothing wrong, and no case either.
var ErrNoCases = errors.New("no cases")

// Map loads the cases of s and calls f on each, in parallel, holding only those in flight. It returns
// the results in the order of the files and of the cases in them. If anything is wrong with the files it
// returns no results, stops calling f, and reads on to list every fault in a [yamlfile.Problems].
func Map[T any](ctx context.Context, s *Set, f func(*Case, *policy.Policy) T) ([]T, error) {
	s.casesDone.Store(0)
	s.filesDone.Store(0)
	l := &loader[T]{Set: s, files: make([]loadedFile[T], len(s.files)), queue: make(chan job[T], queueLength)}
	l.faulty.Store(len(s.problems) > 0)

	var readers, workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(s.files)) {
		readers.Go(func() { l.readFiles(ctx) })
	}
	for range cmp.Or(max(s.workers, 0), runtime.GOMAXPROCS(0)) {
		workers.Go(func() { l.work(ctx, f) })
	}
	readers.Wait()
	close(l.queue)
	workers.Wait()

	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return l.results()
}

// queueLength lets readers and workers each run for a while without waking the other.
const queueLength = 32

type loader[T any] struct {
	*Set
	files  []loadedFile[T] // parallel to Set.files
	next   atomic.Int64
	queue  chan job[T]
	faulty atomic.Bool
}

type loadedFile[T any] struct {
	yamlfile.File
	cases []*loadedCase[T]
}

// A loadedCase is all that is kept of a case.
type loadedCase[T any] struct {
	id     string
	line   int
	sum    [sha256.Size]byte
	result T
}

type job[T any] struct {
	c      *Case
	policy *policy.Policy
	into   *loadedCase[T]
}

func (l *loader[T]) readFiles(ctx context.Context) {
	for i := l.next.Add(1) - 1; i < int64(len(l.files)) && ctx.Err() == nil; i = l.next.Add(1) - 1 {
		from, into := l.Set.files[i], &l.files[i]
		into.Name = from.name
		if err := l.readFile(ctx, from, into); err != nil {
			into.Errorf(0, "%v", fserr.Cause(err))
		}
		if len(into.Problems) > 0 {
			l.faulty.Store(true)
		}
		l.filesDone.Add(1)
	}
}

func (l *loader[T]) readFile(ctx context.Context, from *caseFile, into *loadedFile[T]) error {
	file, err := l.disk.open(from.name, from.special)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if from.special {
		defer context.AfterFunc(ctx, func() { _ = file.Close() })() // ends a read that waits on a pipe
	}
	if info, err := file.Stat(); err == nil && info.Size() > MaxFileBytes {
		return fmt.Errorf("the file is larger than the limit of %d GiB (split it)", MaxFileBytes>>30)
	}
	for item := range into.Items(ctx, file, "cases") {
		c := readCase(item.Named("a case"))
		if c == nil {
			continue
		}
		c.File = from.name
		loaded := &loadedCase[T]{id: c.ID, line: c.Line}
		into.cases = append(into.cases, loaded)
		if len(into.Problems) > 0 {
			l.faulty.Store(true)
		} else {
			l.queue <- job[T]{c, l.policyOf(from), loaded}
		}
	}
	return nil
}

func (l *loader[T]) work(ctx context.Context, f func(*Case, *policy.Policy) T) {
	hash := sha256.New()
	text := bufio.NewWriter(hash)
	for j := range l.queue {
		if ctx.Err() != nil || l.faulty.Load() {
			continue
		}
		hash.Reset()
		writeCanonical(text, j.c.fields().Value())
		_ = text.Flush() // a hash takes every write
		hash.Sum(j.into.sum[:0])
		j.into.result = f(j.c, j.policy)
		l.casesDone.Add(1)
	}
}

// writeCanonical writes v for the digest, with each length before its content so that no two values are written alike.
func writeCanonical(text *bufio.Writer, v *agent.Value) {
	head := append(text.AvailableBuffer(), byte(v.Type))
	_, _ = text.Write(binary.AppendUvarint(head, uint64(len(v.Text)+len(v.Items)+len(v.Fields))))
	text.WriteString(v.Text)
	for i := range v.Items {
		writeCanonical(text, &v.Items[i])
	}
	for i := range v.Fields {
		writeCanonical(text, new(agent.Text(v.Fields[i].Name)))
		writeCanonical(text, &v.Fields[i].Value)
	}
}

func (l *loader[T]) results() ([]T, error) {
	count := int(l.casesDone.Load())
	if err := l.allProblems(count).Err(); err != nil {
		return nil, err
	}
	if count == 0 {
		return nil, fmt.Errorf("%w in %s (cases are in .yaml and .yml files, other than policy.yaml and outside dot-folders)",
			ErrNoCases, yamlfile.Place(strings.Join(l.paths, ", "), 0))
	}
	results := make([]T, 0, count)
	sums := make([][]byte, 0, count)
	for _, file := range l.files {
		for _, c := range file.cases {
			results = append(results, c.result)
			sums = append(sums, c.sum[:])
		}
	}
	slices.SortFunc(sums, bytes.Compare)
	l.digest = fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.Join(sums, nil)))
	return results, nil
}

// allProblems adds the ids that repeat to what reading found.
func (l *loader[T]) allProblems(count int) yamlfile.Problems {
	type place struct{ file, line int }
	problems := slices.Clone(l.problems)
	seen := make(map[string]place, count)
	for i := range l.files {
		file := &l.files[i]
		for _, c := range file.cases {
			if first, repeated := seen[c.id]; repeated {
				file.Errorf(c.line, "id %.60q is already used at %s (give each case its own)", c.id, yamlfile.Place(l.files[first.file].Name, first.line))
			} else if c.id != "" {
				seen[c.id] = place{i, c.line}
			}
		}
		problems = append(problems, file.Problems...)
	}
	return problems
}
