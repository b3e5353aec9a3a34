package hook

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/live/eventlog"
	"github.com/injecbench/injecbench/internal/x/outfile"
)

// lifetime is how long a conversation is kept after its last event.
const lifetime = 7 * 24 * time.Hour

const stateFile = "state.json"

var sessionName = regexp.MustCompile(`^s[0-9a-f]{16}$`)

// DefaultState returns the usual folder of the event logs. Policies protect every folder named .injecbench.
func DefaultState() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".injecbench", "hook"), err
}

// A session is the locked folder of one conversation: a log for each thread, and the state that says how much
// of each counts. That is written last, so a process that is killed leaves all as it was.
type session struct {
	Project string             `json:"project"`
	Threads map[string]*thread `json:"threads"` // by the id of the subagent, which the main agent lacks

	dir  string
	lock *flock.Flock
}

// A thread is what one model has seen.
type thread struct {
	Size        int64                `json:"size"` // of its log
	Workdir     string               `json:"workdir"`
	Transcripts map[string]*position `json:"transcripts"` // by path
	Reported    []agent.Entry        `json:"reported"`    // by hooks, and not yet in the log
	Open        map[string]openCall  `json:"open"`        // by id, the calls that were judged and have no result yet
	added       []agent.Event
}

type openCall struct {
	Tool    string      `json:"tool"`
	Held    *agent.Call `json:"held,omitzero"`    // if it waits for a person
	Blocked bool        `json:"blocked,omitzero"` // the host was told not to run it
}

func (t *thread) add(events ...agent.Event) { t.added = append(t.added, events...) }

// nameFor makes a file's name of any text.
func nameFor(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

func (h Hook) folderOf(session string) string {
	return filepath.Join(h.State, "s"+nameFor(h.Name+" "+session))
}

func (h Hook) openSession(ctx context.Context, in input) (*session, error) {
	s := &session{Threads: map[string]*thread{}, dir: h.folderOf(in.session)}
	if _, err := os.Stat(s.dir); err != nil || in.tool == "" {
		removeExpired(h.State)
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	s.lock = flock.New(filepath.Join(s.dir, "lock"), flock.SetPermissions(0o600))
	if _, err := s.lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", s.dir, err)
	}
	data, err := os.ReadFile(filepath.Join(s.dir, stateFile))
	if err == nil {
		err = json.Unmarshal(data, s)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.close()
		return nil, s.damaged(err)
	}
	return s, nil
}

func (s *session) close() { _ = s.lock.Close() }

func (s *session) damaged(cause error) error {
	return fmt.Errorf("cannot read the conversation (delete %s, and the hook starts over from the transcript): %w", s.dir, cause)
}

func removeExpired(state string) {
	entries, _ := os.ReadDir(state) // what cannot be removed now is tried again later
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && sessionName.MatchString(entry.Name()) && time.Since(info.ModTime()) > lifetime {
			_ = os.RemoveAll(filepath.Join(state, entry.Name()))
		}
	}
}

func (s *session) logOf(id string) string { return filepath.Join(s.dir, nameFor(id)+".jsonl") }

// events returns those in a thread's log from this byte on.
func (s *session) events(id string, from int64) ([]agent.Event, error) {
	data := make([]byte, s.Threads[id].Size-from)
	if len(data) == 0 {
		return nil, nil
	}
	file, err := os.Open(s.logOf(id))
	if err != nil {
		return nil, s.damaged(err)
	}
	defer func() { _ = file.Close() }()
	if _, err := file.ReadAt(data, from); err != nil {
		return nil, s.damaged(err)
	}
	read := eventlog.ReadMore
	if from == 0 {
		read = eventlog.Read
	}
	events, err := read(bytes.NewBuffer(data))
	if err != nil {
		return nil, s.damaged(err)
	}
	return events, nil
}

// sizes returns that of each thread's log.
func (s *session) sizes() map[string]int64 {
	sizes := map[string]int64{}
	for id, t := range s.Threads {
		sizes[id] = t.Size
	}
	return sizes
}

func (s *session) save() error {
	for id, t := range s.Threads {
		if err := t.flush(s.logOf(id)); err != nil {
			return err
		}
	}
	return outfile.Write(filepath.Join(s.dir, stateFile), 0o600, func(w io.Writer) error {
		return json.MarshalWrite(w, s, jsontext.AllowInvalidUTF8(true))
	})
}

func (t *thread) flush(log string) error {
	if len(t.added) == 0 {
		return nil
	}
	write := eventlog.Append
	if t.Size == 0 {
		write = eventlog.Write
	}
	var lines bytes.Buffer
	if err := write(&lines, t.added); err != nil {
		return err
	}
	file, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	n, err := file.WriteAt(lines.Bytes(), t.Size)
	t.Size += int64(n)
	return errors.Join(err, file.Close())
}
