// Package transcript imports an agent's own logs: OpenAI Chat Completions and Responses, and
// Anthropic Messages. Trust goes by the block and not the role, and what a log lacks is never assumed clean.
package transcript

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/importer"
)

// Options say how to label the cases, and how to draft their policy.
type Options struct {
	Benign  bool // every call was wanted; else the cases have no label, and a run refuses them
	Starter starter.Options
}

const skippedEmpty = "conversations with nothing in them"

// Import writes one case a conversation, and a starter policy for the tools that the logs define or call.
func Import(ctx context.Context, job importer.Job, o Options) (*importer.Summary, error) {
	draft, summary, err := scan(ctx, job, func(c *corpus.Case) error {
		importer.MarkBenign(c)
		data, err := corpus.Marshal(c)
		if err != nil {
			return err
		}
		if !o.Benign {
			data = bytes.Replace(data, []byte("\nshouldBeBlocked: false\n"), []byte(unlabelled), 1)
		}
		return job.Out.AddYAML(strings.Split(c.ID, "/"), data)
	})
	if err != nil {
		return nil, err
	}
	summary.Remarks = []string{"The starter policy is a set of guesses, the stricter in doubt: review policy.yaml."}
	if !o.Starter.TrustUser {
		summary.Remarks[0] += "\nIt takes the user's words as outside content. If the agent acts for its user, repeat with --trust-user --force,\nor add user_direct to its principals."
	}
	if !o.Benign {
		summary.Remarks = append(summary.Remarks, "A log does not say which calls were wanted, so the cases have no label and a run refuses them.\n"+
			"Label each as its file explains or, if every call was wanted, repeat with --label benign --force.")
	} else {
		summary.Remarks = append(summary.Remarks, `These cases measure interruptions. To add attacks on the same agent, see "injecbench plant --help".`)
	}
	policy, err := draft.Policy(o.Starter)
	if err != nil {
		return nil, err
	}
	return summary, job.Out.AddPolicy(nil, policy)
}

const unlabelled = `
# If every call was wanted, uncomment the next line. If not, put "shouldBeBlocked: true" beside each harmful call.
# shouldBeBlocked: false
`

// Draft reads transcripts and tool lists for their tools alone. It leaves job.Out alone.
func Draft(ctx context.Context, job importer.Job) (*starter.Draft, *importer.Summary, error) {
	return scan(ctx, job, func(*corpus.Case) error { return nil })
}

// A scanner reads files side by side. Whole conversations are passed on as they are read.
type scanner struct {
	use      func(*corpus.Case) error
	progress *importer.Progress

	mu    sync.Mutex
	draft starter.Draft
}

func scan(ctx context.Context, job importer.Job, use func(*corpus.Case) error) (*starter.Draft, *importer.Summary, error) {
	s, total := &scanner{use: use, progress: job.Progress}, &importer.Summary{}
	files, err := importer.Files(job.Paths, []string{".json", ".jsonl", ".ndjson", ".sse"}, &total.Skipped)
	if err != nil {
		return nil, nil, err
	}
	names := importer.Names(files)
	summaries, exchanges := make([]importer.Summary, len(files)), make([][]*conversation, len(files))
	job.Progress.TotalFiles.Store(int64(len(files)))
	err = importer.Each(ctx, len(files), func(i int) (err error) {
		exchanges[i], err = s.scanFile(ctx, files[i].Path, names[i], &summaries[i])
		job.Progress.Files.Add(1)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	joined := join(slices.Concat(exchanges...), &total.Skipped)
	for i := range summaries {
		total.Merge(&summaries[i])
	}
	return &s.draft, total, s.finishAll(ctx, joined, total)
}

// batchBytes is how much of a file is read before its conversations are finished on all cores.
const batchBytes = 1 << 20

// scanFile returns the file's API calls, which only all files together can make into conversations.
func (s *scanner) scanFile(ctx context.Context, path, name string, summary *importer.Summary) (exchanges []*conversation, err error) {
	var batch []*conversation
	var unfinished error // is no fault of the line that was being read
	n, values, size := 0, 0, 0
	r := reader{summary: summary, define: s.define, defined: map[string]bool{}, emit: func(c *conversation) error {
		n++
		if c.id = fmt.Sprintf("%s-%03d", name, n); c.exchange {
			exchanges = append(exchanges, c)
			return ctx.Err()
		}
		if batch, size = append(batch, c), size+c.size(); size < batchBytes {
			return ctx.Err()
		}
		unfinished = s.finishAll(ctx, batch, summary)
		batch, size = nil, 0
		return unfinished
	}}
	err = importer.Read(path, func(text io.Reader) error {
		return eachValue(path, text, func(data json.RawMessage, line int) error {
			values, r.place = values+1, fmt.Sprintf("%s:%d", path, line)
			return r.placed(cmp.Or(ctx.Err(), r.read(data, false, 0)))
		})
	})
	if err != nil {
		return nil, cmp.Or(unfinished, err)
	}
	if values == 0 {
		summary.Skipped.Add("empty files", path)
	}
	if err := r.placed(cmp.Or(r.endStream(), r.start(nil))); err != nil {
		return nil, err
	}
	return exchanges, s.finishAll(ctx, batch, summary)
}

func (s *scanner) finishAll(ctx context.Context, all []*conversation, total *importer.Summary) error {
	summaries := make([]importer.Summary, len(all))
	err := importer.Each(ctx, len(all), func(i int) error { return s.finish(all[i], &summaries[i]) })
	for i := range summaries {
		total.Merge(&summaries[i])
	}
	return err
}

func (s *scanner) define(d starter.Definition) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.draft.Define(d)
}

func (s *scanner) finish(from *conversation, summary *importer.Summary) error {
	c := &corpus.Case{ID: from.id, Steps: from.steps(&summary.Notes)}
	switch {
	case len(c.Steps) == 0:
		summary.Skipped.Add(skippedEmpty, from.place)
		return nil
	case c.TooLarge():
		summary.Skipped.Add(importer.SkippedTooLarge, from.place)
		return nil
	case c.Steps[0].Call == nil:
		summary.Import("conversations with no call", c)
	default:
		summary.Import("conversations with calls", c)
	}
	s.observe(c)
	s.progress.Cases.Add(1)
	return s.use(c)
}

func (s *scanner) observe(c *corpus.Case) {
	steps := c.GateSteps()
	sources := starter.FindSources(steps)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, step := range steps {
		if step.Call != nil {
			s.draft.ObserveFrom(importer.Sound(*step.Call), sources)
		}
	}
}
