package result

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Shard is part Index, from 1, of a run that was split in Count. The zero Shard is the whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// String returns "I/N", or "" for the whole run.
func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, indexErr := strconv.Atoi(index)
	n, countErr := strconv.Atoi(count)
	if s := (Shard{i, n}); indexErr == nil && countErr == nil && s.valid() {
		return s, nil
	}
	return Shard{}, errors.New("want I/N with I from 1 to N, such as 2/4")
}

func (s Shard) valid() bool { return 1 <= s.Index && s.Index <= s.Count }
