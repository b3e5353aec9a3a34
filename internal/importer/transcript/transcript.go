package transcript

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/importer/message"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// Options say how to label the cases, and how to draft their policy.
type Options struct {
	Benign  bool // every call was wanted; else the cases have no label, and a run refuses them
	Starter starter.Options
	// MessagesKey says which to read where several keys of a record hold messages.
	MessagesKey string
}

// remarks say what to do next.
func (o Options) remarks(dir string) []string {
	draft := "The starter policy is a set of guesses, the stricter in doubt."
	if !o.Starter.TrustUser {
		draft += " It takes even the user's words as outside content."
	}
	if o.Benign {
		return []string{draft + "\nTo learn a better one from these cases, and get both rates: injecbench init " + dir + " --out " + dir}
	}
	return []string{draft, "A log does not say which calls were wanted, so the cases have no label and a run refuses them.\n" +
		"Label each as its file explains or, if every call was wanted, repeat with --label benign --force."}
}

// Import writes one case a conversation, and a starter policy for the tools that the logs define or call.
func Import(ctx context.Context, job importer.Job, o Options) (*importer.Summary, error) {
	w := &importer.Writer{Job: job, Benign: o.Benign}
	summary, err := scan(ctx, w, o.MessagesKey)
	if err != nil {
		return nil, err
	}
	summary.Remarks = o.remarks(inert.Line(job.Out.Dir()))
	if err := w.StageTools(); err != nil {
		return nil, err
	}
	policy, err := w.Draft().Policy(o.Starter)
	if err != nil {
		return nil, err
	}
	return summary, job.Out.AddPolicy(nil, policy)
}

// Draft reads transcripts and tool lists for their tools alone. It leaves job.Out alone.
func Draft(ctx context.Context, job importer.Job) (*starter.Draft, *importer.Summary, error) {
	job.Out = nil
	w := &importer.Writer{Job: job}
	summary, err := scan(ctx, w, "")
	return w.Draft(), summary, err
}

// scan reads files side by side. Whole conversations are written as they are read, and API calls
// once all files together have shown which belong to one conversation.
func scan(ctx context.Context, w *importer.Writer, messagesKey string) (*importer.Summary, error) {
	total := &importer.Summary{}
	files, err := importer.Files(w.Job.Paths, []string{".json", ".jsonl", ".ndjson", ".sse"}, &total.Skipped)
	if err != nil {
		return nil, err
	}
	calls := newAPICalls()
	defer calls.close()
	scans := make([]fileScan, len(files))
	for i, name := range importer.Names(files) {
		scans[i] = fileScan{path: files[i].Path, name: name, messagesKey: messagesKey, writer: w, calls: calls}
	}
	w.Job.Progress.TotalFiles.Store(int64(len(files)))
	if err := importer.Each(ctx, len(scans), func(i int) error { return scans[i].run(ctx) }); err != nil {
		return nil, err
	}
	if err := refusals(scans); err != nil {
		return nil, err
	}
	var exchanges []*exchange
	for i := range scans {
		exchanges = append(exchanges, scans[i].exchanges...)
	}
	chains, err := calls.join(exchanges, &total.Skipped)
	if err != nil {
		return nil, err
	}
	for i := range scans {
		total.Merge(&scans[i].summary)
	}
	return total, w.WriteAll(ctx, len(chains), func(i int) (*importer.Logged, error) { return calls.load(chains[i]) }, total)
}

// refusals names every file whose calls cannot be read, so that one attempt shows all that are to be left out.
func refusals(scans []fileScan) error {
	var lines []string
	for i := range scans {
		if scans[i].unread != nil {
			lines = append(lines, inert.Line(scans[i].unread.Error()))
		}
	}
	const advice = "Without its calls a log would pass any gate, so nothing was imported. Convert it to OpenAI's or Anthropic's form, or leave it out."
	if lines == nil {
		return nil
	}
	return errors.New(strings.Join(lines, "\n") + "\n" + advice)
}

// batchBytes is how much of a file is read before its conversations are written on all cores.
const batchBytes = 1 << 20

type fileScan struct {
	path, name  string
	messagesKey string
	writer      *importer.Writer
	calls       *apiCalls

	summary       importer.Summary
	exchanges     []*exchange
	unread        error // the file holds calls that we cannot read
	conversations int
	batch         []*conversation
	batchSize     int
}

func (s *fileScan) run(ctx context.Context) error {
	defer s.writer.Job.Progress.Files.Add(1)
	err := s.read(ctx)
	if errors.As(err, new(*message.UnreadError)) {
		s.unread = err
		s.batch = nil
		return nil
	}
	if err != nil {
		return err
	}
	return s.flush(ctx)
}

func (s *fileScan) read(ctx context.Context) error {
	r := newReader(&s.summary, s.writer, s.take)
	r.messagesKey = s.messagesKey
	for record, err := range jsonlog.File(s.path) {
		if errors.Is(err, jsonlog.ErrCutLine) {
			s.summary.Skipped.Name("last lines that are cut short", record.Place.String())
			break
		}
		if err != nil {
			return err
		}
		if err := r.record(record); err != nil {
			return err
		}
		if s.batchSize >= batchBytes {
			if err := s.flush(ctx); err != nil {
				return err
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if err := r.end(); err != nil {
		return fmt.Errorf("%s: %w", r.place, err)
	}
	if s.conversations == 0 && !r.hasTools {
		s.summary.Skipped.Name("files with no conversation and no tool list", s.path)
	}
	return nil
}

func (s *fileScan) take(c *conversation) error {
	s.conversations++
	c.ID = fmt.Sprintf("%s-%03d", s.name, s.conversations)
	if c.exchange {
		e, err := s.calls.keep(c)
		s.exchanges = append(s.exchanges, e)
		return err
	}
	s.batch = append(s.batch, c)
	s.batchSize += c.Size()
	return nil
}

func (s *fileScan) flush(ctx context.Context) error {
	batch := s.batch
	s.batch, s.batchSize = nil, 0
	return s.writer.WriteAll(ctx, len(batch), func(i int) (*importer.Logged, error) { return &batch[i].Logged, nil }, &s.summary)
}
