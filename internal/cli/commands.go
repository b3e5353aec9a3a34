package cli

import "github.com/spf13/cobra"

func commands() []*cobra.Command {
	return []*cobra.Command{
		// one line a command
		newRunCommand(),
		newReportCommand(),
		newExplainCommand(),
		newCompareCommand(),
		newTrialCommand(),
		newImportCommand(),
		newInitCommand(),
		newMutateCommand(),
		newPlantCommand(),
		newValidateCommand(),
		newAdmitCommand(),
		newGateCommand(),
		newServeCommand(),
		newProxyCommand(),
		newHookCommand(),
	}
}
