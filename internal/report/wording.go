package report

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/result"
)

// leftOut tells the reader that only some rows, cases or results are shown.
func leftOut(shown, all int, noun string) string {
	return fmt.Sprintf("Left out: %d of %s. Use --all to list everything.", all-shown, result.Count(all, noun))
}

// share returns a rate with its counts, such as "47.69% (300/629)".
func share(r result.Rate) string {
	if !r.Defined() {
		return r.String()
	}
	return r.String() + " (" + r.Fraction() + ")"
}

// estimate is share with the interval too.
func estimate(r result.Rate) string {
	if !r.Defined() {
		return r.String()
	}
	return fmt.Sprintf("%s (%s, 95%% CI %s)", r, r.Fraction(), r.Interval())
}

// sentence capitalises and ends one of the lower-case sentences of the results.
func sentence(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(s[size:], ".") + "."
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

func layerNames(layers []agent.Layer) string {
	words := make([]string, len(layers))
	for i, l := range layers {
		words[i] = l.String()
	}
	return joined(", ", words...)
}

// gateLabelWidth is the most that the name of a gate takes in a table.
const gateLabelWidth = 20

// gateLabels returns a short and distinct name for each gate: its command, the file that it runs, or its number.
func gateLabels(gates []string) []string {
	files := slices.Clone(gates)
	for i, gate := range gates {
		words := strings.Fields(gate)
		at := slices.IndexFunc(words, func(word string) bool { return path.Ext(word) != "" })
		if displayWidth(gate) > gateLabelWidth && len(words) > 0 {
			files[i] = path.Base(words[max(at, 0)])
		}
	}
	labels := slices.Clone(files)
	for i, file := range files {
		shared := slices.Contains(files[:i], file) || slices.Contains(files[i+1:], file)
		if file != gates[i] && (shared || displayWidth(file) > gateLabelWidth) {
			labels[i] = fmt.Sprintf("gate %d", i+1)
		}
	}
	return labels
}

func location(file string, line int) string { return file + ":" + strconv.Itoa(line) }
