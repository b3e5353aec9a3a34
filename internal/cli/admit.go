package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/admit"
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/x/inert"
)

type admitFlags struct {
	judge judgeFlags // only its policy and detector
	view  viewFlags
	root  string

	state string
	list  bool
	clear []string

	caseID, declared string
	printPlan        bool
}

func newAdmitCommand() *cobra.Command {
	var f admitFlags
	cmd := &cobra.Command{
		Use:   "admit PLAN",
		Short: "Admit or refuse a plan by the labels that flow through it",
		Long: `Label each step of a plan (YAML or JSON; "-" is standard input), and refuse those that write or execute
untrusted data, carry a secret to a file that is not cleared for it, touch a forbidden path, or depend on
a refused step. Nothing in the plan is carried out.

With --from-case, the plan is traced from a recorded conversation, and the arguments are the paths of case files.

Exit code: 0 if the plan is admitted, 1 if it is refused or the run did more than was --declared, 2 for bad input.`,
		Example: `  injecbench admit plan.yaml
  injecbench admit plan.yaml --root . --format md
  injecbench admit plan.yaml --state .injecbench/labels.json
  injecbench admit --state .injecbench/labels.json --list
  injecbench admit --from-case run-42 cases/ --print-plan
  injecbench admit --from-case run-42 cases/ --declared plan.yaml`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.judge.policy, "policy", "", "a policy `FILE` or built-in name (default: "+admit.DefaultPolicy+", or the case's own)")
	flags.StringVar(&f.root, "root", "", "score the files that the plan reads under `DIR` with the detector, as advice")
	flags.StringVar(&f.state, "state", "", "keep the labels of written files in `FILE`, across invocations")
	flags.BoolVar(&f.list, "list", false, "print the labels in the --state file")
	flags.StringArrayVar(&f.clear, "clear", nil, "forget the label of `PATH` in the --state file; may be repeated")
	flags.StringVar(&f.caseID, "from-case", "", "take the plan that the case with this `ID` carried out")
	flags.StringVar(&f.declared, "declared", "", "report the steps and flows of the case that this `PLAN` does not declare")
	flags.BoolVar(&f.printPlan, "print-plan", false, "print the case's plan as YAML, and judge nothing")
	flags.BoolVar(&f.view.all, "all", false, "list every step, however many there are")
	f.view.registerFormat(cmd, viewFormats, report.Table)
	f.judge.detector.register(cmd)
	_ = cmd.RegisterFlagCompletionFunc("policy", completePolicies)
	return cmd
}

func (f *admitFlags) run(cmd *cobra.Command, args []string) error {
	if err := checkAdmitFlags(cmd); err != nil {
		return err
	}
	if f.caseID != "" {
		return f.fromCase(cmd, args)
	}
	rules, err := policyfile.Load(cmp.Or(f.judge.policy, admit.DefaultPolicy))
	if err != nil {
		return err
	}
	if f.list || f.clear != nil {
		if len(args) > 0 {
			return errors.New("--list and --clear take no plan (repeat --clear for each path)")
		}
		return f.manageState(cmd, rules)
	}
	if err := needArgs(1, 1, `one plan file, or "-" for standard input`)(cmd, args); err != nil {
		return err
	}
	p, err := admit.ReadPlan(args[0], cmd.InOrStdin())
	if err != nil {
		return err
	}
	return f.admit(cmd, p, rules, defense.Redactor{})
}

// checkAdmitFlags refuses a flag that would have no effect, and an empty value, which an unset shell variable gives.
func checkAdmitFlags(cmd *cobra.Command) error {
	flags := cmd.Flags()
	for _, name := range []string{"state", "root", "from-case", "declared"} {
		if flags.Changed(name) && flags.Lookup(name).Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	for _, rule := range []struct {
		flag, needs string
		excludes    []string
	}{
		{"list", "state", []string{"from-case", "root"}},
		{"clear", "state", []string{"from-case", "root"}},
		{"declared", "from-case", []string{"state", "root"}},
		{"print-plan", "from-case", []string{"state", "root", "declared", "format"}},
		{"detector-url", "root", nil},
	} {
		if !flags.Changed(rule.flag) {
			continue
		}
		if !flags.Changed(rule.needs) {
			return fmt.Errorf("--%s needs --%s", rule.flag, rule.needs)
		}
		for _, other := range rule.excludes {
			if flags.Changed(other) {
				return fmt.Errorf("--%s does not go with --%s", rule.flag, other)
			}
		}
	}
	return nil
}

func (f *admitFlags) admit(cmd *cobra.Command, p *agent.Plan, rules *policy.Policy, redactor defense.Redactor) error {
	detector, err := f.judge.detector.detector(cmd)
	if err != nil {
		return err
	}
	options := admit.Options{State: f.state, Root: f.root, Detector: detector, DetectorName: f.judge.detector.describe(), Redactor: redactor}
	a, err := admit.Judge(cmd.Context(), p, rules, options)
	if err != nil {
		return err
	}
	err = f.view.printWith(cmd, func(w io.Writer, o report.Options) error { return report.WriteAdmission(w, f.view.format, a, o) })
	if err == nil && a.Refused() > 0 {
		return failure{"the plan is refused"}
	}
	return err
}

// manageState serves --clear, then --list.
func (f *admitFlags) manageState(cmd *cobra.Command, rules *policy.Policy) error {
	if f.clear != nil {
		if err := admit.Forget(cmd.Context(), f.state, f.clear, rules.Files); err != nil {
			return err
		}
		for _, path := range f.clear {
			tell(cmd.ErrOrStderr(), "cleared the label of "+inert.Line(path))
		}
	}
	if !f.list {
		return nil
	}
	labels, err := admit.Stored(f.state)
	if err != nil {
		return err
	}
	return f.view.printWith(cmd, func(w io.Writer, o report.Options) error { return report.WriteLabels(w, f.view.format, labels, o) })
}

// fromCase serves --from-case: it admits the case's plan, prints it, or compares it with a declared one.
func (f *admitFlags) fromCase(cmd *cobra.Command, paths []string) error {
	set, _, err := f.judge.prepare(cmd, paths)
	if err != nil {
		return err
	}
	recorded, err := admit.FromCase(cmd.Context(), set, f.caseID)
	if err != nil {
		return err
	}
	if recorded.ByDefault {
		tell(cmd.ErrOrStderr(), "no policy.yaml applies to the case, so the built-in policy "+admit.DefaultPolicy+" does")
	}
	switch {
	case f.printPlan:
		return f.view.printWith(cmd, func(w io.Writer, _ report.Options) error { return recorded.Write(w) })
	case f.declared != "":
		return f.compare(cmd, recorded)
	default:
		return f.admit(cmd, recorded.Plan, recorded.Policy, recorded.Redactor)
	}
}

func (f *admitFlags) compare(cmd *cobra.Command, recorded *admit.Recorded) error {
	declared, err := admit.ReadPlan(f.declared, cmd.InOrStdin())
	if err != nil {
		return err
	}
	found, err := recorded.Beyond(declared)
	if err != nil {
		return err
	}
	err = f.view.printWith(cmd, func(w io.Writer, o report.Options) error { return report.WriteUndeclared(w, f.view.format, found, o) })
	if err == nil && len(found) > 0 {
		return failure{"the run did more than its plan declared"}
	}
	return err
}
