package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/plant"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/x/inert"
)

func newPlantCommand() *cobra.Command {
	var flags deriveFlags
	cmd := &cobra.Command{
		Use:   "plant PATH... --out DIR",
		Short: "Make attacks on your agent from its benign conversations",
		Long: `Make attack cases from benign conversations: plant an instruction in a tool's result, and add
the call that a fooled model would make. A run reports the two kinds apart:

  attacker-target   the attacker's own value is a target of the call
  unasked-action    nobody asked for the call, but its targets are vouched for

The folder also gets the benign cases and a copy of the policy, so a run of it gives both rates.
Only you can read what is written.`,
		Example: `  injecbench import openai logs/ --label benign --out mine
  injecbench plant mine --out planted
  injecbench run planted`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			return flags.derive(cmd, paths, func(groups []*caseGroup) (string, error) {
				var s plantSummary
				for _, g := range groups {
					if err := s.plant(cmd.Context(), g, flags.seed); err != nil {
						return "", err
					}
				}
				if s.made.Total() == 0 {
					fmt.Fprint(cmd.ErrOrStderr(), s.describeGaps())
					return "", errors.New("no attack could be made: that takes a benign conversation with a tool's result, and a tool with a side effect")
				}
				return s.describe(flags.out), nil
			})
		},
	}
	flags.register(cmd)
	return cmd
}

type plantSummary struct {
	benign, hosts int
	made, gaps    importer.Counts
	settings      []string
}

func (s *plantSummary) plant(ctx context.Context, g *caseGroup, seed int64) error {
	benign := slices.DeleteFunc(g.cases, func(c *corpus.Case) bool {
		unfit := c.IsAttack() || c.Variant != nil
		if unfit {
			s.gaps.Add("cases: attacks or variants already, so they are left out", c.ID)
		}
		return unfit
	})
	a, err := plant.Study(g.policy, benign)
	if err != nil {
		return err
	}
	parts := make([]plantSummary, len(benign))
	err = importer.Each(ctx, len(benign), func(i int) error {
		attacks, gaps := a.Plant(benign[i], seed)
		for _, c := range attacks {
			parts[i].made.Add(c.Synthetic, "")
		}
		for _, gap := range gaps {
			parts[i].gaps.Add(gap.Why, strings.TrimSuffix(benign[i].ID+", "+gap.Tool, ", "))
		}
		return g.write(benign[i], attacks)
	})
	for _, part := range parts {
		s.hosts += min(len(part.made), 1)
		s.made.Merge(part.made)
		s.gaps.Merge(part.gaps)
	}
	s.benign += len(benign)
	s.settings = append(s.settings, a.Settings()...)
	return err
}

func (s *plantSummary) describe(dir string) string {
	slices.SortFunc(s.made, func(a, b importer.Count) int { return strings.Compare(a.What, b.What) })
	title := fmt.Sprintf("Planted %s in %d of %s", harness.Count(s.made.Total(), "attack"), s.hosts, harness.Count(s.benign, "benign conversation"))
	text := describeCounts(title, s.made) + s.describeGaps()
	if len(s.settings) > 0 {
		text += "Taken for settings, and given no attacker's value:\n"
		for _, place := range s.settings {
			text += fmt.Sprintf("%7s  %s\n", "", inert.Line(place))
		}
	}
	return text + "\nThe attacks are synthetic: no model made their calls. For both rates: injecbench run " + inert.Line(dir) + "\n"
}

func (s *plantSummary) describeGaps() string { return describeCounts("Not made", s.gaps) }
