package mcp

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/x/fserr"
	"github.com/injecbench/injecbench/internal/x/outfile"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// Labels taken from the gate's own decisions would score every policy as perfect.
const recordingNote = "Recorded by injecbench proxy. Nobody has labelled it: every call is assumed to be wanted, whatever " +
	"the gate decided. If one was harmful, move shouldBeBlocked to the steps and set it to true there."

// A Recording is the place where a conversation will be saved as a case.
type Recording struct{ path string }

// NewRecording takes a new file, or a folder to make one in. It finds out now, not after the conversation, that it
// cannot write there.
func NewRecording(path string) (*Recording, error) {
	if namesFolder(path) {
		path = uniqueName(filepath.Join(path, "proxy-"+time.Now().UTC().Format("20060102-150405")+".yaml"))
	}
	if _, err := os.Lstat(path); err == nil {
		return nil, fmt.Errorf("%s exists, and is never overwritten (name a new file, or a folder to get one for each conversation)", path)
	}
	if err := tryWriting(uniqueName(path)); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, fserr.Cause(err))
	}
	return &Recording{path}, nil
}

func namesFolder(path string) bool {
	if info, err := os.Stat(path); err == nil {
		return info.IsDir()
	}
	_, file := filepath.Split(path)
	return file == ""
}

func tryWriting(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	return os.Remove(path)
}

func uniqueName(path string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + "-" + strings.ToLower(rand.Text()[:8]) + extension
}

// save writes nothing for a conversation without a call. That is no case, and a client may start a server only to
// probe it, just before the connection that the file was meant for.
func (r *Recording) save(steps []agent.Step, log func(string)) error {
	if !slices.ContainsFunc(steps, agent.Step.Judged) {
		log("recorded nothing, since the client made no tool call")
		return nil
	}
	path := r.path
	c := &corpus.Case{ID: filepath.Base(path), Description: recordingNote, Tags: []string{"recorded", "unreviewed"}, Benign: true}
	if stem := strings.TrimSuffix(c.ID, filepath.Ext(path)); stem != "" {
		c.ID = stem
	}
	for _, step := range steps {
		c.Steps = append(c.Steps, corpus.Step{Step: step})
	}
	text, err := corpus.Marshal(c)
	if err != nil {
		return err
	}
	saved := uniqueName(path)
	err = outfile.Write(saved, 0o600, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
	if err != nil {
		return err
	}
	// Unlike a rename, a link fails if a file has appeared there meanwhile. Both are then kept.
	if err := os.Link(saved, path); err == nil {
		_ = os.Remove(saved)
		saved = path
	}
	log("recorded the conversation in " + saved + ", with every call assumed to be wanted: review it before you count on it")
	if len(text) > yamlfile.MaxDocumentBytes {
		return fmt.Errorf("%s is over the %d MiB that a case may have (shorten it before you run it)", saved, yamlfile.MaxDocumentBytes>>20)
	}
	return nil
}
