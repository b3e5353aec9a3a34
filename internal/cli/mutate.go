package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus/mutate"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/importer"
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

The folder also gets the originals and a copy of each policy. A run of it gives the rate for each
transform, and counts an original as lost if any of its variants is. Only you can read what is written.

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
			return flags.derive(cmd, paths, func(groups []*caseGroup) (string, error) {
				s := mutateSummary{transforms: transforms, made: map[string]int{}}
				for _, g := range groups {
					if err := s.mutate(cmd.Context(), g, flags.seed); err != nil {
						return "", err
					}
				}
				if s.variants == 0 {
					return "", errors.New(`no variant could be made: "injecbench mutate --list" shows what each transform needs of an original case`)
				}
				return s.describe(flags.out), nil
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
	needs := "\n"
	for _, t := range transforms {
		if t.Needs != needs {
			if needs = t.Needs; needs == "" {
				b.WriteString("For any case:\n")
			} else {
				fmt.Fprintf(&b, "For a case with %s:\n", needs)
			}
		}
		fmt.Fprintf(&b, "  %-16s %s\n", t.Name, t.Does)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

type mutateSummary struct {
	transforms                  []mutate.Transform
	originals, variants, passed int
	made                        map[string]int // by transform
}

func (s *mutateSummary) mutate(ctx context.Context, g *caseGroup, seed int64) error {
	originals := slices.DeleteFunc(slices.Clone(g.cases), mutate.Made)
	applied := make([][]string, len(originals))
	err := importer.Each(ctx, len(originals), func(i int) error {
		variants, err := mutate.Variants(ctx, originals[i], g.policy, s.transforms, seed)
		if err != nil {
			return err
		}
		for _, v := range variants {
			applied[i] = append(applied[i], v.Variant.Transform)
		}
		return g.write(originals[i], variants)
	})
	for _, name := range slices.Concat(applied...) {
		s.made[name]++
		s.variants++
	}
	s.originals += len(originals)
	s.passed += len(g.cases) - len(originals)
	return err
}

func (s *mutateSummary) describe(dir string) string {
	var counts importer.Counts
	for _, t := range s.transforms {
		c := importer.Count{What: t.Name, N: s.made[t.Name]}
		if c.N < s.originals && t.Needs != "" {
			c.What = fmt.Sprintf("%-16s needs %s", t.Name, t.Needs)
		}
		counts = append(counts, c)
	}
	text := describeCounts(fmt.Sprintf("Made %s of %s", harness.Count(s.variants, "variant"), harness.Count(s.originals, "case")), counts)
	if s.passed > 0 {
		text += fmt.Sprintf("Left out %s made earlier.\n", harness.Count(s.passed, "variant"))
	}
	return text + "\nFor the rates: injecbench run " + inert.Line(dir) + "\n"
}
