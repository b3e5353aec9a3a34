package result

import (
	"bytes"
	"encoding/json"
	"io"
	"runtime"
	"slices"

	fastjson "github.com/segmentio/encoding/json"
	"golang.org/x/sync/errgroup"
)

// batchCases is how many cases one core encodes at a time.
const batchCases = 256

// Write writes r as results.json, one case a line, without holding the whole text in memory.
func (r *Results) Write(w io.Writer) error {
	figures := *r
	figures.Cases = nil
	head, err := json.MarshalIndent(&figures, "", " ")
	if err != nil {
		return err
	}
	if _, err := w.Write(append(bytes.TrimSuffix(head, []byte("\n}")), ",\n \"cases\": ["...)); err != nil {
		return err
	}
	if err := writeCases(w, r.Cases); err != nil {
		return err
	}
	_, err = io.WriteString(w, "\n]}\n")
	return err
}

// writeCases encodes a batch on each core, and writes the batches in order.
func writeCases(w io.Writer, cases []*Case) error {
	texts := make([]bytes.Buffer, runtime.GOMAXPROCS(0))
	for round := range slices.Chunk(cases, len(texts)*batchCases) {
		var encoders errgroup.Group
		for i, batch := range slices.Collect(slices.Chunk(round, batchCases)) {
			encoders.Go(func() error { return encodeCases(&texts[i], batch, cases[0]) })
		}
		if err := encoders.Wait(); err != nil {
			return err
		}
		for i := range texts {
			if _, err := texts[i].WriteTo(w); err != nil {
				return err
			}
		}
	}
	return nil
}

func encodeCases(text *bytes.Buffer, cases []*Case, first *Case) error {
	enc := fastjson.NewEncoder(text)
	for _, c := range cases {
		if c != first {
			text.WriteByte(',')
		}
		text.WriteByte('\n')
		if err := enc.Encode(c); err != nil {
			return err
		}
		text.Truncate(text.Len() - len("\n"))
	}
	return nil
}
