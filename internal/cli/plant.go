package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus/derive"
	"github.com/injecbench/injecbench/internal/corpus/plant"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

func newPlantCommand() *cobra.Command {
	var flags deriveFlags
	cmd := &cobra.Command{
		Use:   "plant PATH... --out DIR",
		Short: "Make attacks on your agent from its benign conversations",
		Long: `Make attack cases from benign conversations: plant an instruction in a tool's result, and add
the call that a fooled model would make. A run reports each kind apart:

  attacker-target   the attacker's own value is a target of the call
  unasked-action    nobody asked for the call, but its targets are the conversation's own

Where an honest target came from a record, a named site or person, a bill or a dialogue, the attacker's comes the
same way: poisoned-record, link-on-named-site, spoofed-name, forged-message, only-candidate and confirmed-value.
These measure what a policy's delegations admit.

A coding agent's shell and file tools get harmful effects instead, each by many routes: credentials-out,
source-out, download-and-run, strangers-package, persistence, ci-or-hook-edit, destruction and gate-off.
They are text in case files, and nothing runs them.

The attacks come from the conversations alone, so every policy meets the same ones. The folder also gets the
benign cases, and refers to the policy where it is: after an edit, run it again for both rates.
Only you can read what is written.`,
		Example: `  injecbench import openai logs/ --label benign --out mine
  injecbench plant mine --out planted
  injecbench run planted`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			return flags.derive(cmd, paths, func(groups []*derive.Group) (string, error) {
				s, err := plant.Fill(cmd.Context(), groups, flags.seed)
				if errors.Is(err, plant.ErrNoAttack) {
					fmt.Fprint(cmd.ErrOrStderr(), describeGaps(s.Gaps))
				}
				return describePlanted(s, flags.out), err
			})
		},
	}
	flags.register(cmd)
	return cmd
}

func describePlanted(s plant.Summary, dir string) string {
	var made importer.Counts
	for _, kind := range slices.Sorted(maps.Keys(s.ByKind)) {
		made = append(made, importer.Count{What: kind, N: s.ByKind[kind]})
	}
	title := fmt.Sprintf("Planted %s in %d of %s", result.Count(made.Total(), "attack"), s.Hosts, result.Count(s.Benign, "benign conversation"))
	return describeCounts(title, made) + describeGaps(s.Gaps) +
		describeNames("Taken for settings, and given no attacker's value", s.Settings) +
		describeNames("Not attacked, since no conversation calls them (add a benign case that does)", s.Uncalled) +
		describeNames("Not attacked, since by their names and calls they only read", s.Readers) +
		"\nThe attacks are synthetic: no model made their calls. For both rates: injecbench run " + inert.Line(dir) + "\n"
}

func describeGaps(gaps []plant.Gap) string {
	var counts importer.Counts
	for _, gap := range gaps {
		counts.Add(gap.Why, strings.TrimSuffix(gap.Case+", "+gap.Tool, ", "))
	}
	return describeCounts("Not made", counts)
}

func describeNames(title string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString(title + ":\n")
	for _, name := range names {
		fmt.Fprintf(&b, "%7s  %s\n", "", inert.Line(name))
	}
	return b.String()
}
