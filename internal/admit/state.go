package admit

import (
	"context"
	"fmt"

	"github.com/injecbench/injecbench/internal/admit/labelstate"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// stray redacts text that belongs to no conversation.
var stray defense.Redactor

// withState runs change on the labels in a file or, with no file, on none that are then forgotten.
func withState(ctx context.Context, file string, change func(labelstate.Labels) error) error {
	if file == "" {
		return change(labelstate.Labels{})
	}
	return labelstate.Update(ctx, file, change)
}

// Stored returns the labels in a state file, with their paths redacted.
func Stored(file string) ([]labelstate.Entry, error) {
	labels, err := labelstate.Read(file)
	if err != nil {
		return nil, err
	}
	entries := labels.Sorted()
	for i := range entries {
		entries[i].Path = stray.Text(entries[i].Path)
	}
	return entries, nil
}

// Forget removes the labels of all these paths, or of none. It takes each as Stored gives it, or in any
// spelling that cleans to that.
func Forget(ctx context.Context, file string, paths []string, rules *pathrule.Rules) error {
	return labelstate.Update(ctx, file, func(labels labelstate.Labels) error {
		byName := map[string][]string{}
		for path := range labels {
			name := rules.Clean(stray.Text(path))
			byName[name] = append(byName[name], path)
		}
		for _, typed := range paths {
			stored := byName[rules.Clean(stray.Text(typed))]
			if stored == nil {
				return fmt.Errorf("%s has no label for %q, so nothing was cleared (--list shows the paths)", file, stray.Text(typed))
			}
			for _, path := range stored {
				delete(labels, path)
			}
		}
		return nil
	})
}
