package harness

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
)

// Write writes r as results.json, one case a line, without holding the whole text in memory.
func (r *Results) Write(w io.Writer) error {
	figures := *r
	figures.Cases = nil
	head, err := json.MarshalIndent(&figures, "", " ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	out.WriteString(string(bytes.TrimSuffix(head, []byte("\n}"))) + ",\n \"cases\": [")
	for i, c := range r.Cases {
		line, err := json.Marshal(c)
		if err != nil {
			return err
		}
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteByte('\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	out.WriteString("\n]}\n")
	return out.Flush()
}
