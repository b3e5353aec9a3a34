package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/live/hook"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
	"github.com/injecbench/injecbench/internal/x/inert"
	"github.com/injecbench/injecbench/internal/x/names"
)

type hookFlags struct {
	hook.Hook
	policy, settings, keep string
	install, uninstall     bool
}

func newHookCommand() *cobra.Command {
	var f hookFlags
	hosts, hostNames := []hook.Host{hook.ClaudeCode, hook.Codex}, []string{hook.ClaudeCode.Name, hook.Codex.Name}
	cmd := &cobra.Command{
		Use:   "hook claude-code|codex",
		Short: "Enforce a policy in Claude Code or Codex",
		Long: `Answer one hook event of a coding agent, on stdin. --install makes the agent send them.

An allowed call prints nothing, so the agent's own permissions still apply. Whatever fails blocks
the call. A conversation is kept for a week, secrets included, where only you can read it.`,
		Example: `  injecbench hook claude-code --install
  injecbench hook codex --install --policy team/policy.yaml
  injecbench hook claude-code --uninstall`,
		Args:      needArgs(1, 1, "the agent: claude-code or codex"),
		ValidArgs: hostNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			i := names.Index(args[0], hostNames)
			if i < 0 {
				return names.Unknown("agent", args[0], hostNames)
			}
			f.Host = hosts[i]
			f.Policy = f.loadPolicy
			if f.install || f.uninstall {
				return f.editSettings(cmd)
			}
			err := f.answer(cmd)
			if err != nil && f.Watch {
				tell(cmd.ErrOrStderr(), err.Error())
				return nil
			}
			return err
		},
	}
	cmd.Flags().StringVar(&f.policy, "policy", "", "a policy `FILE` or built-in name (default: the agent's name)")
	_ = cmd.RegisterFlagCompletionFunc("policy", completePolicies)
	cmd.Flags().BoolVar(&f.Watch, "watch", false, "record the decisions, and stop nothing")
	cmd.Flags().StringVar(&f.State, "state", "", "keep conversations in `DIR` (default: ~/.injecbench/hook)")
	cmd.Flags().BoolVar(&f.install, "install", false, "add the hook, with these flags, to the agent's settings")
	cmd.Flags().BoolVar(&f.uninstall, "uninstall", false, "remove the hook from the agent's settings")
	cmd.Flags().StringVar(&f.settings, "settings", "", "the settings `FILE` to edit (default: the agent's own, for every project)")
	cmd.Flags().StringVar(&f.keep, "keep", "", "keep the gate of this conversation in memory for other hook processes")
	_ = cmd.Flags().MarkHidden("keep")
	cmd.MarkFlagsMutuallyExclusive("install", "uninstall")
	return cmd
}

// loadPolicy also protects this binary and the state, wherever they are.
func (f *hookFlags) loadPolicy() (*policy.Policy, error) {
	p, err := f.readPolicy()
	if err != nil {
		return nil, err
	}
	self, _ := os.Executable() // where it is unknown, there is no path to protect
	for _, own := range []string{self, f.State} {
		if own != "" {
			p.Effects.Own = append(p.Effects.Own, absolute(own))
		}
	}
	return p, nil
}

// readPolicy prefers a built-in policy to a file of its name, which the agent or its repository could supply.
func (f *hookFlags) readPolicy() (*policy.Policy, error) {
	if f.policy == "" {
		return policyfile.Builtin(f.Name)
	}
	if slices.Contains(policyfile.Builtins(), f.policy) {
		return policyfile.Builtin(f.policy)
	}
	return policyfile.Read(f.policy)
}

func (f *hookFlags) answer(cmd *cobra.Command) (err error) {
	if f.State == "" {
		f.State, err = hook.DefaultState()
	}
	if err != nil {
		return err
	}
	if f.keep != "" {
		return f.Keep(cmd.Context(), f.keep)
	}
	if self, err := os.Executable(); err == nil {
		f.Keeper = append(f.commandLine(self), "--keep")
	}
	answer, err := f.Handle(cmd.Context(), cmd.InOrStdin())
	if err != nil {
		return err
	}
	if f.Watch && answer.Reason != "" {
		tell(cmd.ErrOrStderr(), answer.Reason)
	}
	return answer.Write(cmd.OutOrStdout())
}

func (f *hookFlags) editSettings(cmd *cobra.Command) (err error) {
	if f.settings == "" {
		f.settings, err = f.Settings()
	}
	if err != nil {
		return err
	}
	edit, done, needless := f.addToSettings, "Installed the hook in %s. Restart the agent, and check it under /hooks.\n", "The hook is already in %s.\n"
	if f.uninstall {
		edit, done, needless = hook.Uninstall, "Removed the hook from %s.\n", "The hook is not in %s.\n"
	}
	changed, err := edit(f.settings)
	if err != nil {
		return err
	}
	if !changed {
		done = needless
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), done, inert.Line(f.settings))
	return err
}

func (f *hookFlags) addToSettings(file string) (changed bool, err error) {
	if _, err := f.loadPolicy(); err != nil {
		return false, err
	}
	self, err := exec.LookPath(os.Args[0]) // a link on the PATH outlasts an upgrade
	if err != nil {
		return false, fmt.Errorf("cannot find my own binary: %w", err)
	}
	running, _ := os.Executable() // where it is unknown, so is its maker
	if builtByGoRun.MatchString(filepath.ToSlash(running)) {
		return false, errors.New(`"go run" keeps no binary, and a hook whose binary is gone blocks every call: use "go install ./cmd/injecbench" first`)
	}
	return f.Install(file, f.commandLine(self))
}

// builtByGoRun matches a path in Go's temporary folder or its build cache.
var builtByGoRun = regexp.MustCompile(`/go-build\d+/|/[0-9a-f]{64}-d/`)

// commandLine names every file by its absolute path, since the agent runs the hook from its own working folder.
func (f *hookFlags) commandLine(self string) []string {
	words := []string{absolute(self), "hook", f.Name}
	switch {
	case slices.Contains(policyfile.Builtins(), f.policy):
		words = append(words, "--policy", f.policy)
	case f.policy != "":
		words = append(words, "--policy", absolute(f.policy))
	}
	if f.State != "" {
		words = append(words, "--state", absolute(f.State))
	}
	if f.Watch {
		words = append(words, "--watch")
	}
	return words
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	return filepath.ToSlash(path)
}
