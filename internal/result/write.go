package result

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
)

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
	separator := "\n"
	for _, c := range r.Cases {
		line, err := json.Marshal(c)
		if err != nil {
			return err
		}
		out.WriteString(separator)
		if _, err := out.Write(line); err != nil {
			return err
		}
		separator = ",\n"
	}
	out.WriteString("\n]}\n")
	return out.Flush()
}
