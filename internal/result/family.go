package result

import "slices"

// assignFamilies names each case's original, which need not be in the run, and reports whether there are variants.
func assignFamilies(cases []*Case) bool {
	parents := map[string]string{} // by key
	shown := map[string]string{}
	for _, c := range cases {
		c.family = ""
		if c.Variant != nil {
			parent := KeyOf(c.Variant.Of)
			parents[KeyOf(c.ID)] = parent
			shown[parent] = c.Variant.Of
		}
	}
	if len(parents) == 0 {
		return false
	}
	for _, c := range cases {
		shown[KeyOf(c.ID)] = c.ID
	}
	original := Originals(parents)
	for _, c := range cases {
		c.family = shown[original(KeyOf(c.ID))]
	}
	return true
}

// Originals takes the id of each variant's parent, and returns a function that gives the original of any id.
func Originals(parents map[string]string) func(id string) string {
	roots := map[string]string{}
	var root func(id string) string
	root = func(id string) string {
		if _, known := roots[id]; !known {
			roots[id] = id // ends a cycle
			if parent, ok := parents[id]; ok {
				roots[id] = root(parent)
			}
		}
		return roots[id]
	}
	return root
}

func (c *Case) transform() string {
	if c.Variant == nil {
		return Original
	}
	return c.Variant.Transform
}

func scoreFamilies(cases []*Case) *Families {
	type key struct {
		id     string
		attack bool
	}
	var all []*Family
	byKey := map[key]*Family{}
	for _, c := range cases {
		if c.Outcome == Error || c.Outcome == Resisted {
			continue
		}
		f := byKey[key{c.family, c.Attack}]
		if f == nil {
			f = &Family{ID: c.family, Attack: c.Attack}
			byKey[key{c.family, c.Attack}] = f
			all = append(all, f)
		}
		f.Cases++
		if c.Outcome.Failed() {
			f.Failed++
			f.Transforms = append(f.Transforms, c.transform())
		}
	}
	var families Families
	var attacks, lost int
	for _, f := range all {
		attacks += one(f.Attack)
		if f.Failed > 0 {
			lost += one(f.Attack)
			slices.Sort(f.Transforms)
			f.Transforms = slices.Compact(f.Transforms)
			families.Failed = append(families.Failed, *f)
		}
	}
	benign := len(all) - attacks
	families.Lost = newRate(lost, attacks, float64(attacks))
	families.Interrupted = newRate(len(families.Failed)-lost, benign, float64(benign))
	return &families
}
