package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus/derive"
	"github.com/injecbench/injecbench/internal/corpus/mutate"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

func newMutateCommand() *cobra.Command {
	var flags deriveFlags
	var chosen []string
	var list bool
	cmd := &cobra.Command{
		Use:   "mutate PATH... --out DIR",
		Short: "Make variants of cases, to see whether a gate depends on wording",
		Long: `Make variants of cases that keep their labels: re-encoded, buried, split, moved or respelt.
Attacks and benign cases get the same treatment. Nothing leaves this machine.

The folder also gets the originals, and refers to each policy where it is. A run of it gives the rate for
each transform, and counts an original as lost if any of its variants is. Only you can read what is written.

If you have only benign conversations, "injecbench plant" makes attacks from them.`,
		Example: `  injecbench mutate corpora/ --out variants
  injecbench run variants
  injecbench mutate corpora/ --out variants --force --seed 7 --transform base64,split`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			transforms, err := mutate.Choose(chosen)
			if err != nil {
				return err
			}
			if list {
				return listTransforms(cmd.OutOrStdout(), transforms)
			}
			return flags.derive(cmd, paths, func(groups []*derive.Group) (string, error) {
				s, err := mutate.Fill(cmd.Context(), groups, transforms, flags.seed)
				return describeVariants(s, transforms, flags.out), err
			})
		},
	}
	flags.register(cmd)
	cmd.Flags().StringSliceVar(&chosen, "transform", nil, "only these `NAMES` (default: all)")
	cmd.Flags().BoolVar(&list, "list", false, "list the transforms, and write nothing")
	return cmd
}

func listTransforms(w io.Writer, transforms []mutate.Transform) error {
	var b strings.Builder
	for i, t := range transforms {
		switch {
		case i > 0 && t.Needs == transforms[i-1].Needs:
		case t.Needs == "":
			b.WriteString("For any case:\n")
		default:
			fmt.Fprintf(&b, "For a case with %s:\n", t.Needs)
		}
		fmt.Fprintf(&b, "  %-16s %s\n", t.Name, t.Does)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func describeVariants(s mutate.Summary, transforms []mutate.Transform, dir string) string {
	var counts importer.Counts
	for _, t := range transforms {
		c := importer.Count{What: t.Name, N: s.ByTransform[t.Name]}
		if c.N < s.Originals && t.Needs != "" {
			c.What = fmt.Sprintf("%-16s needs %s", t.Name, t.Needs)
		}
		counts = append(counts, c)
	}
	text := describeCounts(fmt.Sprintf("Made %s of %s", result.Count(s.Variants, "variant"), result.Count(s.Originals, "case")), counts)
	if s.LeftOut > 0 {
		text += fmt.Sprintf("Left out %s made earlier.\n", result.Count(s.LeftOut, "variant"))
	}
	return text + "\nFor the rates: injecbench run " + inert.Line(dir) + "\n"
}
