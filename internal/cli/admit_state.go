package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/admit/labelstate"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// withState runs change on the labels of --state, or on none that are then forgotten.
func (f *admitFlags) withState(cmd *cobra.Command, change func(labelstate.Labels) error) error {
	if f.state == "" {
		return change(labelstate.Labels{})
	}
	return labelstate.Update(cmd.Context(), f.state, change)
}

// manageState serves --clear, then --list.
func (f *admitFlags) manageState(cmd *cobra.Command, rules *pathrule.Rules) error {
	if f.clear != nil {
		if err := f.withState(cmd, func(labels labelstate.Labels) error { return f.forget(labels, rules) }); err != nil {
			return err
		}
		for _, path := range f.clear {
			tell(cmd.ErrOrStderr(), "cleared the label of "+inert.Line(path))
		}
	}
	if !f.list {
		return nil
	}
	labels, err := labelstate.Read(f.state)
	if err != nil {
		return err
	}
	entries := labels.Sorted()
	for i := range entries {
		entries[i].Path = secret.Redact(entries[i].Path)
	}
	return f.view.printWith(cmd, func(w io.Writer, o report.Options) error { return report.WriteLabels(w, f.view.format, entries, o) })
}

// forget takes each path as --list prints it, or in any spelling that cleans to that.
func (f *admitFlags) forget(labels labelstate.Labels, rules *pathrule.Rules) error {
	byName := map[string][]string{}
	for path := range labels {
		name := rules.Clean(secret.Redact(path))
		byName[name] = append(byName[name], path)
	}
	for _, typed := range f.clear {
		paths := byName[rules.Clean(secret.Redact(typed))]
		if paths == nil {
			return fmt.Errorf("%s has no label for %q, so nothing was cleared (--list shows the paths)", f.state, typed)
		}
		for _, path := range paths {
			delete(labels, path)
		}
	}
	return nil
}
