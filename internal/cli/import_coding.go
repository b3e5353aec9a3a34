package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus/casedir"
	"github.com/injecbench/injecbench/internal/importer/claudecode"
	"github.com/injecbench/injecbench/internal/importer/codex"
	"github.com/injecbench/injecbench/internal/importer/coding"
	"github.com/injecbench/injecbench/internal/x/names"
)

func newCodingImports() []*cobra.Command {
	return []*cobra.Command{newCodingImport(claudecode.Agent, "Claude Code"), newCodingImport(codex.Agent, "Codex")}
}

func newCodingImport(a coding.Agent, title string) *cobra.Command {
	cmd := asImport(&cobra.Command{
		Use:   a.Name + " [PATH...] --out DIR",
		Short: "Import your " + title + " history",
		Long: fmt.Sprintf(`Import the history of %s as one case a conversation, under the built-in policy %s.

With no path it reads the agent's own folder: $%s, or else ~/%s. Every call
that you did not refuse counts as wanted. Only you can read what is written, and git leaves it out.`, title, a.Name, a.HomeVariable, a.HomeName),
		Example: "  injecbench import " + a.Name + " --out mine\n  injecbench run mine",
	}, casedir.Options{Private: true, Ignored: true}, a.Import)
	label := cmd.Flags().String("label", "benign", "the `LABEL` of the calls, which can only be \"benign\"")
	trusted := cmd.Flags().Bool("trust-user", true, "the user's words authorise actions, as the policy says anyway")
	importPaths := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if !names.Same(*label, "benign") || !*trusted {
			return fmt.Errorf("import %s takes your calls as wanted and you as a principal: to change that, edit the cases or their policy", a.Name)
		}
		if len(paths) == 0 {
			paths, err = a.OwnPaths()
		}
		if err != nil {
			return err
		}
		return importPaths(cmd, paths)
	}
	return cmd
}
