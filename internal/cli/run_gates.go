package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
	"github.com/injecbench/injecbench/internal/result"
)

// localCorpora is judged when no path is given.
const localCorpora = "corpora"

// judgeFlags say which gates judge the cases, and by what policy.
type judgeFlags struct {
	policy   string
	layers   agent.LayerSet
	gates    []string
	timeout  time.Duration
	detector detectorFlags
}

func (f *judgeFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.policy, "policy", "", "a policy `FILE` or built-in name for every case (default: the nearest policy.yaml)")
	flags.Func("layers", "run only these `LAYERS`: capability, taint, detector, flow", f.addLayers)
	flags.StringArrayVar(&f.gates, "gate", nil, "score the defense that `COMMAND` serves; repeat to compare, and name ours as \"builtin\"")
	flags.DurationVar(&f.timeout, "gate-timeout", 30*time.Second, "how long a --gate may take over one reply")
	f.detector.register(cmd)
	_ = cmd.RegisterFlagCompletionFunc("layers", completeLayers)
	_ = cmd.RegisterFlagCompletionFunc("gate", cobra.FixedCompletions([]string{result.Builtin}, cobra.ShellCompDirectiveDefault))
	_ = cmd.RegisterFlagCompletionFunc("policy", completePolicies)
}

func (f *judgeFlags) addLayers(list string) error {
	for word := range strings.SplitSeq(list, ",") {
		var layer agent.Layer
		if err := layer.UnmarshalText([]byte(strings.TrimSpace(word))); err != nil {
			return err
		}
		f.layers = f.layers.With(layer)
	}
	return nil
}

func completeLayers(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	done := typed[:strings.LastIndex(typed, ",")+1]
	var words []string
	for _, l := range agent.AllLayers.List() {
		if !strings.Contains(done, l.String()) {
			words = append(words, done+l.String())
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

// completePolicies leaves it to the shell to offer files when no built-in name fits.
func completePolicies(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	fits := slices.DeleteFunc(policyfile.Builtins(), func(name string) bool { return !strings.HasPrefix(name, typed) })
	return fits, cobra.ShellCompDirectiveDefault
}

func (f *judgeFlags) runsOurs() bool {
	return f.gates == nil || slices.Contains(f.gates, result.Builtin)
}

// prepare finds the cases, and sets up the gates. No path means ./corpora, or else the built-in corpora.
func (f *judgeFlags) prepare(cmd *cobra.Command, paths []string) (*corpus.Set, harness.Options, error) {
	if info, err := os.Stat(localCorpora); len(paths) == 0 && err == nil && info.IsDir() {
		paths = []string{localCorpora}
	}
	o := harness.Options{Tool: version(), Paths: paths, Policy: f.policy}
	if err := f.addGates(cmd, &o); err != nil {
		return nil, o, err
	}
	loading := corpus.Options{Policy: f.policy, Workers: f.detector.casesInFlight()}
	if len(paths) == 0 {
		set, err := corpus.Builtin(loading)
		return set, o, err
	}
	set, err := corpus.Find(paths, loading)
	return set, o, err
}

func (f *judgeFlags) addGates(cmd *cobra.Command, o *harness.Options) error {
	detector, err := f.detector.detector(cmd)
	switch {
	case err != nil:
		return err
	case !f.runsOurs() && (f.layers != 0 || detector != nil):
		return errors.New("layers and detectors belong to our own gate, which is not running: add --gate builtin")
	case f.gates != nil && f.timeout <= 0:
		return errors.New("--gate-timeout must be above zero, such as 30s")
	case detector != nil && (f.layers == 0 || f.layers.Has(agent.Detector)):
		o.Detector = f.detector.describe()
	}
	ours := harness.Stack(defense.Options{Layers: f.layers, Detector: detector})
	if f.gates == nil {
		o.Gates = []harness.Gate{ours}
	}
	for i, line := range f.gates {
		switch {
		case strings.TrimSpace(line) == "":
			return errors.New("--gate needs a command, or \"builtin\"")
		case slices.Contains(f.gates[:i], line):
			return fmt.Errorf("--gate %q is given twice", line)
		case line == result.Builtin:
			o.Gates = append(o.Gates, ours)
		default:
			o.Gates = append(o.Gates, harness.Command(line, f.timeout))
		}
	}
	return nil
}
