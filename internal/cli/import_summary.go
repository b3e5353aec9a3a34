package cli

import (
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/corpus/casedir"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

func describeImport(dir string, s *importer.Summary) string {
	title := fmt.Sprintf("Imported %s with %s into %s", result.Count(s.Cases, "case"), result.Count(s.Calls, "call"), inert.Line(dir))
	text := describeCounts(title, s.Imported) + describeSkipped(s.Skipped) + describeNotes(s.Notes)
	for _, remark := range s.Remarks {
		text += "\n" + remark + "\n"
	}
	return text
}

func describeSkipped(skipped importer.Counts) string {
	return describeCounts(fmt.Sprintf("Skipped %d", skipped.Total()), skipped)
}

func describeNotes(notes importer.Counts) string { return describeCounts("Take note of", notes) }

func describeCounts(title string, counts importer.Counts) string {
	if len(counts) == 0 {
		return ""
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s:\n", title)
	for _, c := range counts {
		fmt.Fprintf(&b, "%7d  %s\n", c.N, c.What)
		if c.First != "" {
			fmt.Fprintf(&b, "%7s  first: %s\n", "", inert.Line(c.First))
		}
		for _, place := range c.Also {
			fmt.Fprintf(&b, "%7s   also: %s\n", "", inert.Line(place))
		}
	}
	return b.String()
}

// describeChanges tells what writing a folder of cases did about the files that were there.
func describeChanges(c casedir.Changes) string {
	var b strings.Builder
	if len(c.Removed) > 0 {
		fmt.Fprintf(&b, "Removed %s generated earlier, such as %s.\n", result.Count(len(c.Removed), "file"), inert.Line(c.Removed[0]))
	}
	for _, policy := range c.KeptPolicies {
		fmt.Fprintf(&b, "Kept your %s. Delete it and repeat with --force to get a fresh one.\n", inert.Line(policy))
	}
	if len(c.OtherCases) > 0 {
		fmt.Fprintf(&b, "A run of the folder also includes %s that you wrote or edited, such as %s.\n",
			result.Count(len(c.OtherCases), "case file"), inert.Line(c.OtherCases[0]))
	}
	if b.Len() == 0 {
		return ""
	}
	return "\n" + b.String()
}
