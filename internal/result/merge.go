package result

import (
	"fmt"
	"slices"
	"strings"
)

// A Saved is results with the name of their file.
type Saved struct {
	File string
	*Results
}

// Merge returns the run that parts make up: one whole run, or every shard of one, in any order. It takes the parts over.
func Merge(parts []Saved) (*Results, error) {
	first := parts[0]
	if len(parts) == 1 && first.Shard.Count == 0 {
		return first.Results, nil
	}
	if err := checkShards(parts); err != nil {
		return nil, err
	}
	whole := first.Results
	for _, part := range parts[1:] {
		whole.Cases = append(whole.Cases, part.Cases...)
		for i, coverage := range part.Coverage {
			for j, use := range coverage.Rules {
				whole.Coverage[i].Rules[j].Attacks += use.Attacks
				whole.Coverage[i].Rules[j].Benign += use.Benign
			}
		}
	}
	slices.SortFunc(whole.Cases, func(a, b *Case) int { return a.Position - b.Position })
	for _, c := range whole.Cases {
		c.Position = 0
	}
	whole.Shard = Shard{}
	if err := whole.validate(); err != nil {
		return nil, fmt.Errorf("the shards overlap: %w", err)
	}
	whole.Compute()
	return whole, nil
}

func checkShards(parts []Saved) error {
	first, files := parts[0], map[int]string{}
	for _, part := range parts {
		if part.Shard.Count == 0 {
			return fmt.Errorf("%s is a whole run, and only the shards of one run can be merged (\"injecbench compare\" compares two runs)", part.File)
		}
		if differences := first.mismatches(part.Results); differences != nil {
			return fmt.Errorf("%s and %s are not shards of the same run: %s", first.File, part.File, strings.Join(differences, ", "))
		}
		if other, repeated := files[part.Shard.Index]; repeated {
			return fmt.Errorf("shard %s is repeated: it is in both %s and %s", part.Shard, other, part.File)
		}
		files[part.Shard.Index] = part.File
	}
	var missing []Shard
	for i := 1; i <= first.Shard.Count && i <= len(parts)+10; i++ {
		if _, found := files[i]; !found {
			missing = append(missing, Shard{i, first.Shard.Count})
		}
	}
	if missing != nil {
		return fmt.Errorf("missing %s (%s): name the results of every shard", Count(first.Shard.Count-len(parts), "shard"), examples(missing, Shard.String))
	}
	return nil
}

func (r *Results) mismatches(other *Results) []string {
	list := r.differences(other.Setup)
	if r.Shard.Count != other.Shard.Count {
		list = append(list, "the number of shards changed")
	}
	if r.Thresholds != other.Thresholds {
		list = append(list, "the thresholds changed")
	}
	if list == nil && !slices.EqualFunc(r.Coverage, other.Coverage, func(a, b Coverage) bool { return len(a.Rules) == len(b.Rules) }) {
		list = append(list, "only one has --coverage")
	}
	return list
}
