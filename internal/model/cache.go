package model

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/x/outfile"
)

const maxRemembered = 1 << 18 // so that a live gate does not grow for ever

// A Cache keeps answers by a digest of their question: in memory, and in one file each if it has a folder.
// It is safe for concurrent use.
type Cache struct {
	dir     string
	mu      sync.Mutex
	answers map[Digest]string
}

// A Digest names a question, and shows nothing of it.
type Digest string

// Digest is equal for the same prompt and text, put to the same model at the same address.
func (c *Client) Digest(prompt, text string) Digest {
	return Digest(fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %s", c.url, c.options.Model, prompt, text))))
}

// NewCache makes the folder, which only its owner can read. With "" for a folder, nothing outlasts the process.
func NewCache(dir string) (*Cache, error) {
	if dir != "" {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, fmt.Errorf("cannot make the cache folder: %w", err)
		}
	}
	return &Cache{dir: dir, answers: map[Digest]string{}}, nil
}

// Get returns an answer, unless it is unknown or its file is damaged.
func (c *Cache) Get(key Digest) (string, bool) {
	c.mu.Lock()
	answer, ok := c.answers[key]
	c.mu.Unlock()
	if ok || c.dir == "" {
		return answer, ok
	}
	data, _ := os.ReadFile(filepath.Join(c.dir, string(key))) // whatever is not a whole entry is a miss
	stored := string(data)
	answer = stored[:max(0, strings.LastIndexByte(stored, ' '))]
	return answer, stored == entry(key, answer)
}

// Put keeps an answer.
func (c *Cache) Put(key Digest, answer string) error {
	c.mu.Lock()
	if len(c.answers) == maxRemembered {
		clear(c.answers)
	}
	c.answers[key] = answer
	c.mu.Unlock()
	if c.dir == "" {
		return nil
	}
	return outfile.Write(filepath.Join(c.dir, string(key)), 0o600, func(w io.Writer) error {
		_, err := io.WriteString(w, entry(key, answer))
		return err
	})
}

// entry is the content of a file. Its checksum keeps a damaged answer from passing for another.
func entry(key Digest, answer string) string {
	return fmt.Sprintf("%s %x\n", answer, sha256.Sum256(fmt.Appendf(nil, "%s %s", key, answer)))
}
