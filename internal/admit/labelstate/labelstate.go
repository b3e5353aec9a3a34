// Package labelstate keeps the labels of written files between invocations.
package labelstate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/x/outfile"
)

const version = 1

// Labels are by cleaned path.
type Labels map[string]label.Label

// Join adds a label to whatever path has. Only deleting a path ever restores its trust.
func (ls Labels) Join(path string, l label.Label) {
	if old, ok := ls[path]; ok {
		l = l.Join(old)
	}
	ls[path] = l
}

// An Entry is the label of one path.
type Entry struct {
	Path string `json:"path"`
	label.Label
}

// Sorted returns the labels in the order of their paths.
func (ls Labels) Sorted() []Entry {
	entries := make([]Entry, 0, len(ls))
	for _, path := range slices.Sorted(maps.Keys(ls)) {
		entries = append(entries, Entry{path, ls[path]})
	}
	return entries
}

// Read returns the labels in a file, which must exist. It needs no lock, since the file is replaced whole.
func Read(file string) (Labels, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	labels, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return labels, nil
}

// Update lets change edit the labels in a file, and saves them unless it fails. Other invocations wait
// meanwhile, on a lock beside the file. Only a file that does not exist starts with no labels.
func Update(ctx context.Context, file string, change func(Labels) error) (err error) {
	lock, err := acquire(ctx, file)
	if err != nil {
		return fmt.Errorf("cannot lock %s: %w", file, err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	labels := Labels{}
	// A link to nowhere is a lost file, not a new one.
	if _, err := os.Lstat(file); !errors.Is(err, fs.ErrNotExist) {
		labels, err = Read(file)
		if err != nil {
			return err
		}
	}
	if err := change(labels); err != nil {
		return err
	}
	return outfile.Write(file, 0o600, func(w io.Writer) error {
		encoder := jsontext.NewEncoder(w, jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true))
		return json.MarshalEncode(encoder, contents{version, labels.Sorted()})
	})
}

func acquire(ctx context.Context, file string) (*flock.Flock, error) {
	// Two names for one file must share a lock.
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(file + ".lock")
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	return lock, err
}

type contents struct {
	Version int     `json:"version"`
	Labels  []Entry `json:"labels"`
}

func decode(data []byte) (Labels, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var head struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, damaged(err)
	}
	if head.Version > version {
		return nil, fmt.Errorf("the state has version %d, and this injecbench reads version %d (upgrade it)", head.Version, version)
	}
	var c contents
	if err := json.Unmarshal(data, &c, json.RejectUnknownMembers(true)); err != nil {
		return nil, damaged(err)
	}
	if c.Version != version || c.Labels == nil {
		return nil, damaged(errors.New("it needs a version and a list of labels"))
	}
	labels := make(Labels, len(c.Labels))
	for i, e := range c.Labels {
		// A missing integrity reads as untrusted, which is safe.
		if e.Path == "" || e.Secrecy == 0 {
			return nil, damaged(fmt.Errorf("label %d needs a path and a secrecy", i+1))
		}
		labels.Join(e.Path, e.Label)
	}
	return labels, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the state is damaged: %w (restore the file, or delete it to forget every label)", cause)
}
