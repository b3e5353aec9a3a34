package cli

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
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

// recordingPath returns the file that --record names. It finds out now, not after the conversation, that it cannot be written.
func recordingPath(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1]) {
		path = uniqueName(filepath.Join(path, "proxy-"+time.Now().UTC().Format("20060102-150405")+".yaml"))
	}
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("--record %s exists, and is never overwritten (name a new file, or a folder to get one for each conversation)", path)
	}
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		probe := uniqueName(path)
		if err = os.WriteFile(probe, nil, 0o600); err == nil {
			err = os.Remove(probe)
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot write --record %s: %w", path, fserr.Cause(err))
	}
	return path, nil
}

func uniqueName(path string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + "-" + strings.ToLower(rand.Text()[:8]) + extension
}

func saveRecording(path string, steps []agent.Step, log func(string)) error {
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
	if err := outfile.Write(saved, 0o600, func(w io.Writer) error { _, err := w.Write(text); return err }); err != nil {
		return err
	}
	// Unlike a rename, a link fails if a file has appeared there meanwhile. Both are then kept.
	if os.Link(saved, path) == nil {
		_ = os.Remove(saved)
		saved = path
	}
	log("recorded the conversation in " + saved + ", with every call assumed to be wanted: review it before you count on it")
	if len(text) > yamlfile.MaxDocumentBytes {
		return fmt.Errorf("%s is over the %d MiB that a case may have (shorten it before you run it)", saved, yamlfile.MaxDocumentBytes>>20)
	}
	return nil
}
