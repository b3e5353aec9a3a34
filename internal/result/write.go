package result

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

// casesAtOnce is how many cases one core encodes between two writes.
const casesAtOnce = 256

// Write writes r as results.json, one case a line, without holding the whole text in memory.
func (r *Results) Write(w io.Writer) error {
	figures := *r
	figures.Cases = nil
	head, err := json.MarshalIndent(&figures, "", " ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps the first failure, for Flush to return
	out.WriteString(strings.TrimSuffix(string(head), "\n}"))
	out.WriteString(",\n \"cases\": [")
	parts := make([]bytes.Buffer, runtime.GOMAXPROCS(0))
	for first := 0; first < len(r.Cases); first += casesAtOnce * len(parts) {
		var cores errgroup.Group
		for i := range parts {
			cores.Go(func() error { return r.encodeCases(&parts[i], first+i*casesAtOnce) })
		}
		if err := cores.Wait(); err != nil {
			return err
		}
		for i := range parts {
			if _, err := parts[i].WriteTo(out); err != nil {
				return err
			}
		}
	}
	out.WriteString("\n]}\n")
	return out.Flush()
}

// encodeCases writes up to casesAtOnce from the given one on, each after its separator.
func (r *Results) encodeCases(part *bytes.Buffer, first int) error {
	encoder := json.NewEncoder(part)
	for i := first; i < min(first+casesAtOnce, len(r.Cases)); i++ {
		if i > 0 {
			part.WriteByte(',')
		}
		part.WriteByte('\n')
		if err := encoder.Encode(r.Cases[i]); err != nil {
			return err
		}
		part.Truncate(part.Len() - len("\n"))
	}
	return nil
}
