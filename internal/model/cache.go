package model

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/x/outfile"
)

const maxRemembered = 1 << 18 // so that a live gate does not grow for ever

// A cache keeps scores by the digest of their question: in memory, and in one file each if it has a folder.
type cache struct {
	dir    string
	mu     sync.Mutex
	scores map[string]float64
}

func newCache(dir string) (*cache, error) {
	if dir != "" {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, fmt.Errorf("cannot make the detector's cache folder: %w", err)
		}
	}
	return &cache{dir: dir, scores: map[string]float64{}}, nil
}

func (c *cache) get(key string) (float64, bool) {
	c.mu.Lock()
	score, ok := c.scores[key]
	c.mu.Unlock()
	if ok || c.dir == "" {
		return score, ok
	}
	data, _ := os.ReadFile(filepath.Join(c.dir, key)) // whatever is not a whole entry is a miss
	number, _, _ := strings.Cut(string(data), " ")
	score, err := strconv.ParseFloat(number, 64)
	return score, err == nil && string(data) == entry(key, score)
}

func (c *cache) put(key string, score float64) error {
	c.mu.Lock()
	if len(c.scores) == maxRemembered {
		clear(c.scores)
	}
	c.scores[key] = score
	c.mu.Unlock()
	if c.dir == "" {
		return nil
	}
	return outfile.Write(filepath.Join(c.dir, key), 0o600, func(w io.Writer) error {
		_, err := io.WriteString(w, entry(key, score))
		return err
	})
}

// entry is the content of a file. Its checksum keeps a damaged score from passing for another.
func entry(key string, score float64) string {
	return fmt.Sprintf("%g %x\n", score, sha256.Sum256(fmt.Appendf(nil, "%s %g", key, score)))
}
